package io.tidemark.processor.store;

import io.tidemark.processor.work.ByteRange;
import io.tidemark.processor.work.Health;
import io.tidemark.processor.work.Waiting;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A shard on this node. It serves only while its processor runs: during a restore the store holds a
 * mixture of states that no reader may see.
 */
final class LocalShard implements Shard {
  private final int number;
  private final Health health;
  private final Waiting waiting = new Waiting();
  private volatile @Nullable RocksDatabase database;
  private volatile long applied = -1;

  LocalShard(int number, Health health) {
    this.number = number;
    this.health = health;
  }

  int number() {
    return number;
  }

  void opened(RocksDatabase opened) {
    applied = -1;
    database = opened;
  }

  void startServing() {
    advanceTo(Objects.requireNonNull(database).progress(StoreKeys.applied(), 0));
  }

  void stopServing() {
    applied = -1;
  }

  void advanceTo(long sequence) {
    applied = sequence;
    waiting.wake();
  }

  @Override
  public long applied() {
    return applied;
  }

  @Override
  public ShardView open(long sequence, Runnable check) {
    while (true) {
      await(sequence, check);
      RocksDatabase serving = Objects.requireNonNull(database);
      ShardView view = serving.view();
      // A replay after a crash takes the store back before it goes forward again.
      if (view.sequence() >= sequence && applied >= 0 && serving.isOpen()) {
        return view;
      }
      view.close();
      check.run();
    }
  }

  @Override
  public void compact(ByteRange range) {
    await(0, () -> {});
    Objects.requireNonNull(database).compact(range);
  }

  void flush() {
    Objects.requireNonNull(database).flush();
  }

  private void await(long sequence, Runnable check) {
    if (applied < sequence) {
      waiting.until(
          () -> applied >= sequence,
          () -> {
            health.check();
            check.run();
          });
    }
  }
}
