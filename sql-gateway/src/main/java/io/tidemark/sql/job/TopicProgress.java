package io.tidemark.sql.job;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.Job;
import io.tidemark.processor.foreign.TopicPosition;
import io.tidemark.processor.transaction.Transaction;
import java.util.Map;
import java.util.UUID;

/** Stores how far a pump has read a foreign stream's topic. */
final class TopicProgress {
  private static final String OFFSETS = "topic";

  /** Holds the two halves of the topic's id, or nothing. */
  private static final String TOPIC_ID = "topic id";

  private TopicProgress() {}

  static TopicPosition of(Catalog catalog, Job pump) {
    Map<Integer, Long> id = catalog.offsets(pump, TOPIC_ID);
    return new TopicPosition(
        id.isEmpty() ? null : new UUID(id.getOrDefault(0, 0L), id.getOrDefault(1, 0L)),
        catalog.offsets(pump, OFFSETS));
  }

  static void store(Transaction transaction, Job pump, TopicPosition position) {
    UUID id = position.topicId();
    Map<Integer, Long> halves =
        id == null
            ? Map.of()
            : Map.of(0, id.getMostSignificantBits(), 1, id.getLeastSignificantBits());
    if (!halves.equals(transaction.catalog().offsets(pump, TOPIC_ID))) {
      transaction.position(pump, TOPIC_ID, halves);
    }
    transaction.position(pump, OFFSETS, position.offsets());
  }
}
