package io.tidemark.sql.job;

import io.tidemark.processor.change.Operation;
import io.tidemark.processor.transaction.TableWriter;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.processor.work.Source;
import io.tidemark.sql.execute.Rows;
import io.tidemark.sql.live.Delta;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the changes of a query's result, a step at a time, as one version of its target. */
final class DeltaWriter {
  /** A version takes no further step once it has about this much. */
  private static final long FULL_BYTES = 4 << 20;

  private final Target target;
  private final boolean keyed;
  private final TableWriter rows;
  private final TableWriter deletes;
  private final Set<List<?>> keys = new HashSet<>();
  private long bytes;
  private LocalDateTime latest = LocalDateTime.MIN;

  DeltaWriter(Transaction transaction, Target target) {
    this.target = target;
    keyed = target.table().hasPrimaryKey();
    rows = transaction.write(target.table(), target.isView() ? Operation.MERGE : Operation.APPEND);
    // A pump's key need not be its query's, so one row can leave the key that another enters.
    deletes = target.isView() ? rows : transaction.write(target.table(), Operation.DELETE);
  }

  boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  /**
   * Whether sharing the version would change what the step does: it would write over the state of a
   * key, or its late rows would be sorted in among the earlier ones and so get past the clock.
   */
  boolean clashesWith(List<Delta> step) {
    return step.stream().anyMatch(keyed ? this::repeatsKey : this::isLate);
  }

  void write(Source<Delta> step) {
    step.forEach(this::write);
  }

  void finish() {
    if (!deletes.equals(rows)) {
      deletes.finish();
    }
    rows.finish();
  }

  /** A table without a key gets each new row, and nothing for one that leaves. */
  private void write(Delta delta) {
    Object[] after = row(delta.after(), delta);
    Object[] before = keyed ? row(delta.before(), delta) : null;
    if (before != null && (after == null || !target.key(before).equals(target.key(after)))) {
      deletes.delete(before);
      note(before);
    }
    if (after != null) {
      rows.insert(after);
      note(after);
    }
  }

  private void note(Object[] row) {
    if (!isFull()) {
      bytes += Rows.heapBytes(row);
      if (keyed) {
        keys.add(target.key(row));
      }
      LocalDateTime rowtime = target.rowtime(row);
      if (rowtime != null && rowtime.isAfter(latest)) {
        latest = rowtime;
      }
    }
  }

  private boolean repeatsKey(Delta delta) {
    return isTaken(delta.before(), delta) || isTaken(delta.after(), delta);
  }

  private boolean isLate(Delta delta) {
    Object[] row = row(delta.after(), delta);
    LocalDateTime rowtime = row == null ? null : target.rowtime(row);
    return rowtime != null && rowtime.isBefore(latest);
  }

  private boolean isTaken(Object @Nullable [] result, Delta delta) {
    return result != null && keys.contains(target.key(target.row(result, delta.identity())));
  }

  private Object @Nullable [] row(Object @Nullable [] result, Delta delta) {
    return result == null ? null : target.row(result, delta.identity());
  }
}
