package io.tidemark.processor.read;

import io.tidemark.processor.store.Shard;
import io.tidemark.processor.store.ShardView;
import io.tidemark.processor.store.Sharding;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One view of each shard, opened when first needed and at least as new as one commit. */
public final class ShardViews implements AutoCloseable {
  private final List<Shard> shards;
  private final List<Long> sequences;
  private final Runnable check;
  private final @Nullable ShardView[] views;
  private final Sharding sharding;
  private boolean closed;

  /** The check runs while a shard is waited for and once it is open, and refuses it by throwing. */
  public ShardViews(List<Shard> shards, List<Long> sequences, Runnable check) {
    this.shards = shards;
    this.sequences = sequences;
    this.check = check;
    views = new ShardView[shards.size()];
    sharding = new Sharding(shards.size());
  }

  Sharding sharding() {
    return sharding;
  }

  public ShardView get(int shard) {
    if (closed) {
      throw new IllegalStateException("The snapshot is closed");
    }
    ShardView view = views[shard];
    if (view == null) {
      view = shards.get(shard).open(sequences.get(shard), check);
      try {
        check.run();
      } catch (RuntimeException e) {
        view.close();
        throw e;
      }
      views[shard] = view;
    }
    return view;
  }

  /** Whether a shard's view holds journal records that came after the commit. */
  boolean isAhead(int shard) {
    return get(shard).sequence() > sequences.get(shard);
  }

  IntStream numbers() {
    return IntStream.range(0, shards.size());
  }

  @Override
  public void close() {
    closed = true;
    for (ShardView view : views) {
      if (view != null) {
        view.close();
      }
    }
  }
}
