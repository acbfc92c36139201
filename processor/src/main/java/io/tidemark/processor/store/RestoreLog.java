package io.tidemark.processor.store;

import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows how far each restore has come, and logs a long one in steps of a quarter. */
final class RestoreLog implements StateRestoreListener {
  private static final Logger LOG = LoggerFactory.getLogger(RestoreLog.class);
  private static final long WORTH_TELLING = 100_000;

  private record Restore(long start, long end, int percent) {
    boolean isLong() {
      return end - start >= WORTH_TELLING;
    }

    Restore at(long offset) {
      return new Restore(
          start, end, (int) Math.min(100, 100 * (offset - start) / Math.max(1, end - start)));
    }
  }

  private final Map<Integer, Restore> running = new ConcurrentHashMap<>();

  /** Empty unless the shard is being restored. */
  OptionalInt percent(int shard) {
    Restore restore = running.get(shard);
    return restore == null ? OptionalInt.empty() : OptionalInt.of(restore.percent);
  }

  @Override
  public void onRestoreStart(TopicPartition partition, String store, long start, long end) {
    Restore restore = new Restore(start, end, 0);
    running.put(partition.partition(), restore);
    if (restore.isLong()) {
      LOG.info("Restoring shard {} from Kafka.", partition.partition());
    }
  }

  @Override
  public void onBatchRestored(TopicPartition partition, String store, long offset, long records) {
    Restore before = running.get(partition.partition());
    if (before != null) {
      Restore now = before.at(offset);
      running.put(partition.partition(), now);
      if (now.isLong() && now.percent / 25 > before.percent / 25 && now.percent < 100) {
        LOG.info("Shard {} is {}% restored.", partition.partition(), now.percent);
      }
    }
  }

  @Override
  public void onRestoreSuspended(TopicPartition partition, String store, long records) {
    running.remove(partition.partition());
  }

  @Override
  public void onRestoreEnd(TopicPartition partition, String store, long records) {
    Restore ended = running.remove(partition.partition());
    if (ended != null && ended.isLong()) {
      LOG.info("Shard {} is restored.", partition.partition());
    }
  }
}
