package io.tidemark.processor.transaction;

import io.tidemark.processor.catalog.Counters;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.catalog.TableHead;
import io.tidemark.processor.change.ChangeSet;
import io.tidemark.processor.change.EncodedRows;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.change.PatchedRows;
import io.tidemark.processor.change.RowCodec;
import io.tidemark.processor.commit.TableWrite;
import io.tidemark.processor.merge.Resolution;
import io.tidemark.processor.work.ByteRange;
import io.tidemark.processor.work.Entry;
import io.tidemark.processor.work.Source;
import io.tidemark.processor.work.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's changes to a table that it holds exclusively. They are final as each statement
 * ends, and lie in layers of falling size, so that many small statements cost no more than one.
 */
final class LockedWrites implements TableWrite {
  private final Table table;
  private final RowCodec codec;
  private final long baseVersion;
  private final List<ChangeSet> layers = new ArrayList<>();
  private Counters counters;
  private @Nullable Operation operation;
  private long version;

  LockedWrites(Table table, TableHead head, Workspace workspace) {
    this.table = table;
    codec = new RowCodec(table);
    baseVersion = head.version();
    version = baseVersion;
    counters = head.counters();
    layers.add(new ChangeSet(workspace));
  }

  Counters counters() {
    return counters;
  }

  void setClock(long time) {
    counters = counters.withClock(time);
  }

  EncodedRows over(EncodedRows committed) {
    EncodedRows rows = committed;
    for (ChangeSet layer : layers) {
      rows =
          new PatchedRows(
              rows, range -> layer.read(range).map(it -> new Entry(it.key(), it.after())));
    }
    return rows;
  }

  /** Each key that the transaction has changed, with its committed row. */
  Source<Entry> originals() {
    return net().read(ByteRange.ALL).map(it -> new Entry(it.key(), it.before()));
  }

  /** Adds a statement's changes. */
  void add(Operation kind, Resolution resolution) {
    counters = resolution.counters();
    if (resolution.changes().rowsChanged() > 0) {
      operation = operation == null || operation == kind ? kind : Operation.MERGE;
      version = baseVersion + 1;
    }
    if (layers.get(0).bytes() == 0) {
      layers.remove(0).close();
    }
    layers.add(resolution.changes());
    while (layers.size() > 1 && layer(1).bytes() * 2 >= layer(2).bytes()) {
      mergeNewest();
    }
  }

  /** The table's version once the transaction commits, as far as is known. */
  long version() {
    return version;
  }

  /** Merges the layers. It comes before the commit, to keep that work off the writer's thread. */
  private ChangeSet net() {
    while (layers.size() > 1) {
      mergeNewest();
    }
    return layers.get(0);
  }

  void close() {
    layers.forEach(ChangeSet::close);
  }

  @Override
  public long table() {
    return table.id();
  }

  @Override
  public long bytes() {
    return net().bytes();
  }

  @Override
  public Operation operation() {
    return operation == null ? Operation.MERGE : operation;
  }

  @Override
  public Resolution resolve(EncodedRows current, Counters committed, long now) {
    return new Resolution(net(), counters, List.of());
  }

  @Override
  public void numbered(long number) {
    version = number;
  }

  private ChangeSet layer(int fromEnd) {
    return layers.get(layers.size() - fromEnd);
  }

  private void mergeNewest() {
    ChangeSet newest = layers.remove(layers.size() - 1);
    layers.set(layers.size() - 1, layer(1).followedBy(newest, codec));
  }
}
