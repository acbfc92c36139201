package io.tidemark.processor.store;

import io.tidemark.processor.work.ByteRange;
import io.tidemark.processor.work.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;

/** A RocksDB snapshot of a local shard. */
final class RocksView implements ShardView {
  private static final int PAGE_BYTES = 512 << 10;

  private final RocksDatabase database;
  private final Snapshot snapshot;
  private final ReadOptions options = new ReadOptions();
  private final long applied;
  private final long sequence;

  RocksView(RocksDatabase database, RocksDB db) throws RocksDBException {
    this.database = database;
    snapshot = db.getSnapshot();
    options.setSnapshot(snapshot);
    applied = RocksDatabase.progressOf(db.get(options, StoreKeys.applied()), 0);
    sequence = Math.max(applied, database.highest());
  }

  /** Every journal record up to this one is in the view. */
  long applied() {
    return applied;
  }

  @Override
  public long sequence() {
    return sequence;
  }

  @Override
  public List<byte @Nullable []> get(List<byte[]> keys) {
    return database.call(
        db ->
            keys.size() == 1
                ? Collections.singletonList(db.get(options, keys.get(0)))
                : db.multiGetAsList(options, keys));
  }

  @Override
  public Page page(ByteRange range, int limit) {
    List<Entry> entries = new ArrayList<>();
    long[] bytes = {0};
    boolean isLast =
        visit(
            range,
            iterator -> {
              Entry entry = new Entry(iterator.key(), iterator.value());
              entries.add(entry);
              bytes[0] += entry.heapBytes();
              return entries.size() < limit && bytes[0] < PAGE_BYTES;
            });
    return new Page(entries, isLast);
  }

  @Override
  public List<byte[]> keys(ByteRange range, int limit) {
    List<byte[]> keys = new ArrayList<>();
    long[] bytes = {0};
    visit(
        range,
        iterator -> {
          byte[] key = iterator.key();
          keys.add(key);
          bytes[0] += key.length;
          return keys.size() < limit && bytes[0] < PAGE_BYTES;
        });
    return keys;
  }

  @Override
  public byte @Nullable [] floor(byte[] key) {
    List<byte[]> found =
        database.call(
            db -> {
              try (RocksIterator iterator = db.newIterator(options)) {
                iterator.seekForPrev(key);
                iterator.status();
                return iterator.isValid() ? List.of(iterator.key()) : List.of();
              }
            });
    return found.isEmpty() ? null : found.get(0);
  }

  @Override
  public void close() {
    database.release(this);
  }

  void free(RocksDB db) {
    options.close();
    db.releaseSnapshot(snapshot);
  }

  /** Visits a range while the visitor wants more, and tells whether it reached the end. */
  private boolean visit(ByteRange range, Predicate<RocksIterator> visitor) {
    byte[] to = range.to() == null ? new byte[] {-1} : range.to();
    if (Arrays.compareUnsigned(range.from(), to) >= 0) {
      return true;
    }
    return database.call(
        db -> {
          // The bound keeps the iterator from walking over deleted keys beyond the range.
          try (Slice end = new Slice(to);
              ReadOptions bounded = new ReadOptions(options);
              RocksIterator iterator = db.newIterator(bounded.setIterateUpperBound(end))) {
            iterator.seek(range.from());
            while (iterator.isValid()) {
              if (!visitor.test(iterator)) {
                return false;
              }
              iterator.next();
            }
            iterator.status();
            return true;
          }
        });
  }
}
