package io.tidemark.processor.store;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells people how a long restore is going, in steps of a quarter. */
final class RestoreLog implements StateRestoreListener {
  private static final Logger LOG = LoggerFactory.getLogger(RestoreLog.class);
  private static final long WORTH_TELLING = 250_000;

  private record Restore(long start, long end, long quartersTold) {}

  private final Map<TopicPartition, Restore> running = new ConcurrentHashMap<>();

  @Override
  public void onRestoreStart(TopicPartition partition, String store, long start, long end) {
    if (end - start >= WORTH_TELLING) {
      running.put(partition, new Restore(start, end, 0));
      LOG.info("Restoring shard {} from Kafka.", partition.partition());
    }
  }

  @Override
  public void onBatchRestored(TopicPartition partition, String store, long offset, long records) {
    Restore restore = running.get(partition);
    if (restore != null) {
      long quarters = 4 * (offset - restore.start) / (restore.end - restore.start);
      if (quarters > restore.quartersTold) {
        running.put(partition, new Restore(restore.start, restore.end, quarters));
        LOG.info("Shard {} is {}% restored.", partition.partition(), 25 * quarters);
      }
    }
  }

  @Override
  public void onRestoreEnd(TopicPartition partition, String store, long records) {
    running.remove(partition);
  }
}
