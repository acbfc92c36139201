package io.tidemark.processor.stream;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.ChangeStream;
import io.tidemark.processor.catalog.StreamHead;
import io.tidemark.processor.catalog.StreamPosition;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.read.VersionLog;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** A stream whose table exists, seen both ways: as a version, and as a consumer group's offsets. */
public record GroupPosition(ChangeStream stream, Table table, StreamHead head) {
  public static Optional<GroupPosition> of(Catalog catalog, ChangeStream stream) {
    return catalog
        .table(stream.table())
        .map(table -> new GroupPosition(stream, table, catalog.head(stream)));
  }

  /** The head of a stream at a position. Initial rows start where the topic does. */
  public static StreamHead headAt(ChangeStream stream, StreamPosition position, VersionLog log) {
    return new StreamHead(
        stream.id(),
        position,
        position.initialRows()
            ? Collections.nCopies(log.head().offsets().size(), 0L)
            : log.offsetsOf(position.version()));
  }

  public List<TopicPartition> partitions() {
    String topic = Objects.requireNonNull(table.publication()).topic();
    return IntStream.range(0, head.offsets().size())
        .mapToObj(partition -> new TopicPartition(topic, partition))
        .toList();
  }

  /** The offsets that the catalog says the group has. */
  public Map<TopicPartition, Long> offsets() {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    partitions().forEach(it -> offsets.put(it, head.offsets().get(it.partition())));
    return offsets;
  }

  /** The catalog's offsets, replaced by those that were found. */
  public List<Long> overlaidWith(Map<TopicPartition, Long> found) {
    return partitions().stream()
        .map(it -> found.getOrDefault(it, head.offsets().get(it.partition())))
        .toList();
  }

  /**
   * The head of a stream whose group was moved: at the highest version that lies wholly behind the
   * offsets, or below the floor, and so stale, if that history is gone.
   */
  public StreamHead movedTo(List<Long> offsets, VersionLog log) {
    long version =
        log.last(
            candidate ->
                IntStream.range(0, offsets.size())
                    .allMatch(i -> candidate.offsets().get(i) <= offsets.get(i)));
    return new StreamHead(stream.id(), StreamPosition.after(version), offsets);
  }
}
