package io.tidemark.sql.job;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.EntryKey;
import io.tidemark.processor.catalog.Job;
import io.tidemark.processor.catalog.TopicHead;
import io.tidemark.processor.foreign.TopicPosition;
import io.tidemark.processor.transaction.Transaction;
import java.util.Map;

/** Stores how far a pump has read a foreign stream's topic. */
final class TopicProgress {
  private TopicProgress() {}

  static TopicPosition of(Catalog catalog, Job pump) {
    return catalog
        .entry(EntryKey.of(EntryKey.Space.HEAD, pump.id()), TopicHead.class)
        .map(head -> new TopicPosition(head.topicId(), head.next()))
        .orElse(new TopicPosition(null, Map.of()));
  }

  static void store(Transaction transaction, Job pump, TopicPosition position) {
    transaction.position(new TopicHead(pump.id(), position.topicId(), position.offsets()));
  }
}
