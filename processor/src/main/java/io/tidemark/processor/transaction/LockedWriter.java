package io.tidemark.processor.transaction;

import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.change.Change;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.commit.Written;
import io.tidemark.processor.merge.Mutations;
import io.tidemark.processor.merge.Resolution;
import io.tidemark.processor.read.StoreSnapshot;
import io.tidemark.processor.work.ByteRange;
import io.tidemark.processor.work.Health;
import io.tidemark.schemas.codec.StoredRow;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement under the exclusive lock. Its rows meet the stored ones as it finishes. */
final class LockedWriter extends StatementWriter {
  private final StoreSnapshot transaction;
  private final Table table;
  private final LockedWrites writes;
  private final Health health;
  private @Nullable Written written;

  LockedWriter(
      StoreSnapshot transaction,
      Table table,
      Operation operation,
      LockedWrites writes,
      Health health) {
    super(new Mutations(table, transaction.workspace(), transaction.time()), operation);
    this.transaction = transaction;
    this.table = table;
    this.writes = writes;
    this.health = health;
  }

  @Override
  public void clear(List<?> keyPrefix) {
    mutations.clear(keyPrefix);
  }

  @Override
  public void restore(long version) {
    health.reading(
        "A row of " + table.label(),
        () -> {
          // For each key the last of these counts, so the oldest state comes last.
          forgetDeletes();
          writes.originals().forEach(row -> mutations.putStored(row.key(), row.value()));
          transaction
              .differences(table, version)
              .forEach(row -> mutations.putStored(row.key(), row.value()));
          return mutations;
        });
  }

  @Override
  public void finish() {
    Resolution resolution =
        health.reading(
            "A row of " + table.label(),
            () ->
                mutations.resolve(
                    transaction.currentRows(table), writes.counters(), transaction.time()));
    mutations.close();
    long rows = resolution.changes().rowsChanged();
    writes.add(operation(), resolution);
    written = new Written(rows, writes.version(), resolution.warnings());
  }

  @Override
  public Written result() {
    Written mine = Objects.requireNonNull(written, "The statement is not finished");
    // Later statements of the transaction may have undone this one, leaving no new version.
    return new Written(
        mine.rowsAffected(), Math.min(mine.version(), writes.version()), mine.warnings());
  }

  @Override
  void close() {
    mutations.close();
  }

  private void forgetDeletes() {
    if (table.hasVersionColumn()) {
      transaction
          .currentRows(table)
          .scan(ByteRange.ALL)
          .filter(row -> StoredRow.isRememberedDelete(row.value()))
          .forEach(row -> mutations.putStored(row.key(), Change.NO_ROW));
    }
  }
}
