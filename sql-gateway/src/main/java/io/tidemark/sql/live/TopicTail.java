package io.tidemark.sql.live;

import io.tidemark.processor.catalog.ForeignStream;
import io.tidemark.processor.foreign.ForeignRecord;
import io.tidemark.processor.foreign.ForeignRecord.Kind;
import io.tidemark.processor.foreign.TopicFeed;
import io.tidemark.processor.read.Snapshot;
import io.tidemark.processor.work.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A live query's place in a foreign stream. Its position is the sum of the partitions' offsets. */
final class TopicTail implements Tail {
  private final ForeignStream stream;
  private final TopicFeed feed;
  private final boolean showsEvents;

  /** Between steps, these begin with the bad record that will end the query. */
  private final Deque<ForeignRecord> unread = new ArrayDeque<>();

  TopicTail(IncrementalPlan plan, TopicFeed feed) {
    this.stream = (ForeignStream) plan.source();
    this.feed = feed;
    showsEvents = plan.showsEvents();
  }

  @Override
  public long position() {
    Map<Integer, Long> offsets = new HashMap<>(feed.position().offsets());
    unread.forEach(record -> offsets.merge(record.partition(), record.offset(), Math::min));
    return offsets.values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public @Nullable Source<Delta> next(Snapshot snapshot, Dataflow dataflow) {
    if (unread.isEmpty()) {
      List<ForeignRecord> records = feed.next(snapshot);
      if (records == null) {
        return null;
      }
      records.stream()
          .filter(record -> !record.isBad() || !stream.options().sendsDeadLetters())
          .forEach(unread::add);
    }
    // The rows ahead of a bad record are a step of their own, so that they are sent before it
    // fails.
    List<ForeignRecord.Row> rows = new ArrayList<>();
    while (!unread.isEmpty() && (rows.isEmpty() || !unread.element().isBad())) {
      rows.add(unread.remove().row());
    }
    if (showsEvents || rows.stream().allMatch(row -> row.kind() == Kind.UPSERT)) {
      return dataflow.apply(snapshot, rows.stream().map(ForeignRecord.Row::values).toList());
    }
    // A truncate names no row, and the query keeps none that it could take back.
    return Source.of(rows)
        .filter(row -> row.kind() != Kind.TRUNCATE)
        .flatMap(row -> effect(row, dataflow.apply(snapshot, List.<Object[]>of(row.values()))));
  }

  @Override
  public void close() {
    feed.close();
  }

  private static Source<Delta> effect(ForeignRecord.Row row, Source<Delta> entering) {
    return row.kind() == Kind.DELETE
        ? entering.map(it -> new Delta(it.identity(), it.after(), null))
        : entering;
  }
}
