package io.tidemark.processor.read;

import io.tidemark.processor.change.Change;
import io.tidemark.processor.change.EncodedRows;
import io.tidemark.processor.work.ByteRange;
import io.tidemark.processor.work.Entry;
import io.tidemark.processor.work.MergedSource;
import io.tidemark.processor.work.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/** A table's rows over all shards, from each shard's own rows. */
public final class StoredRows implements EncodedRows {
  private final ShardViews views;
  private final IntFunction<EncodedRows> shards;

  StoredRows(ShardViews views, IntFunction<EncodedRows> shards) {
    this.views = views;
    this.shards = shards;
  }

  /** The rows as the views have them, which is not one version unless nothing is ahead. */
  public static EncodedRows raw(ShardViews views, long table) {
    return new StoredRows(views, shard -> new ShardRows(views.get(shard), table));
  }

  @Override
  public Source<Entry> scan(ByteRange range) {
    return MergedSource.of(
        views.numbers().mapToObj(shard -> shards.apply(shard).scan(range)).toList(), Entry.BY_KEY);
  }

  @Override
  public List<byte[]> get(List<byte[]> keys) {
    List<List<Integer>> positions = new ArrayList<>();
    views.numbers().forEach(shard -> positions.add(new ArrayList<>()));
    for (int i = 0; i < keys.size(); i++) {
      positions.get(views.sharding().ofKey(keys.get(i))).add(i);
    }
    List<byte[]> rows = new ArrayList<>(Collections.nCopies(keys.size(), Change.NO_ROW));
    for (int shard = 0; shard < positions.size(); shard++) {
      List<Integer> wanted = positions.get(shard);
      if (!wanted.isEmpty()) {
        List<byte[]> found = shards.apply(shard).get(wanted.stream().map(keys::get).toList());
        for (int i = 0; i < wanted.size(); i++) {
          rows.set(wanted.get(i), found.get(i));
        }
      }
    }
    return rows;
  }
}
