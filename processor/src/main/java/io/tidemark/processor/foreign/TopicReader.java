package io.tidemark.processor.foreign;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A position in a foreign stream's topic, which moves as records are read. */
final class TopicReader {
  private final String topic;
  private final Fetcher fetcher;
  private final RecordDecoder decoder;
  private volatile Map<Integer, Long> position;

  TopicReader(String topic, Map<Integer, Long> from, Fetcher fetcher, RecordDecoder decoder) {
    this.topic = topic;
    this.fetcher = fetcher;
    this.decoder = decoder;
    position = Map.copyOf(from);
  }

  /** The next offset of each partition. One that is missing starts at 0. */
  Map<Integer, Long> position() {
    return position;
  }

  long lag(Map<Integer, Long> ends) {
    return ends.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - position.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  /** The next records before the ends, perhaps none; null once the position is at the ends. */
  @Nullable List<ForeignRecord> read(Map<Integer, Long> ends) {
    Map<Integer, Long> behind = new HashMap<>();
    ends.forEach(
        (partition, end) -> {
          long next = position.getOrDefault(partition, 0L);
          if (next < end) {
            behind.put(partition, next);
          }
        });
    if (behind.isEmpty()) {
      return null;
    }
    Fetcher.Fetched fetched = fetcher.fetch(topic, behind);
    List<ForeignRecord> records =
        fetched.records().stream()
            .filter(record -> record.offset() < ends.getOrDefault(record.partition(), 0L))
            .map(decoder::decode)
            .filter(Objects::nonNull)
            .toList();
    Map<Integer, Long> next = new HashMap<>(position);
    fetched
        .next()
        .forEach(
            (partition, offset) ->
                next.put(partition, Math.min(offset, ends.getOrDefault(partition, 0L))));
    position = Map.copyOf(next);
    return records;
  }
}
