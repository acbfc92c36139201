package io.tidemark.sql.job;

import io.tidemark.processor.catalog.Column;
import io.tidemark.processor.catalog.ForeignStream;
import io.tidemark.processor.catalog.Job;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.change.Version;
import io.tidemark.processor.foreign.ForeignTopics;
import io.tidemark.processor.read.Cursor;
import io.tidemark.processor.read.KeyRange;
import io.tidemark.processor.read.Snapshot;
import io.tidemark.processor.transaction.TableWriter;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.sql.live.Dataflow;
import java.time.LocalDateTime;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What statements do to the position and the state of a pump or a materialized view. */
public final class Flows {
  private Flows() {}

  /** Makes a materialized view equal to its query now, and starts its job from there. */
  public static void fill(Transaction transaction, Job job, Operation operation) {
    FlowPlan plan = FlowPlan.of(transaction, job);
    StateTable.reset(transaction, plan);
    Target target = plan.target(transaction.catalog());
    TableWriter writer = transaction.write(target.table(), operation);
    writer.clear(List.of());
    Computation computation = new Computation(plan, transaction.workspace());
    try (Dataflow dataflow = computation.dataflow()) {
      dataflow
          .start(transaction)
          .forEach(it -> writer.put(target.row(Objects.requireNonNull(it.after()), it.identity())));
      computation.keep(transaction);
    }
    computation.finish();
    writer.finish();
    Table source = plan.source(transaction.catalog());
    Progress.after(transaction.catalog().head(source).version()).store(transaction, job, source);
  }

  /** Puts a new pump where a live query would start. */
  public static void begin(Transaction transaction, FlowPlan plan, ForeignTopics topics) {
    StateTable.reset(transaction, plan);
    if (plan.query().source() instanceof ForeignStream stream) {
      TopicProgress.store(transaction, plan.job(), topics.start(stream));
      return;
    }
    Table source = plan.source(transaction.catalog());
    boolean startsEmpty = plan.readsEvents() && !plan.query().hasState();
    new Progress(transaction.catalog().head(source).version(), startsEmpty ? 0 : Progress.INITIAL)
        .store(transaction, plan.job(), source);
  }

  /**
   * Lets a pump go on from its predecessor's position. True if that loses totals, which fit only
   * the query that made them and cannot be worked out again from a stream.
   */
  public static boolean succeed(Transaction transaction, FlowPlan plan, Job old) {
    if (FlowPlan.sameQuery(JobDefinition.of(old), JobDefinition.of(plan.job()))) {
      return false;
    }
    boolean hadState = !transaction.catalog().children(old.id()).isEmpty();
    StateTable.reset(transaction, plan);
    return hadState && plan.storesState();
  }

  /** Moves a pump to its stream's first row from a time on, or to the earliest, with no state. */
  public static void rewind(
      Transaction transaction, FlowPlan plan, @Nullable LocalDateTime time, ForeignTopics topics) {
    if (plan.query().source() instanceof ForeignStream stream) {
      TopicProgress.store(transaction, plan.job(), topics.positionAt(stream, time));
    } else if (plan.readsEvents()) {
      Table source = plan.source(transaction.catalog());
      firstRow(transaction, source, time).store(transaction, plan.job(), source);
    } else {
      throw ErrorCode.INVALID_STATEMENT.error(
          "REWIND replays a native or foreign stream, and the "
              + plan.job().label()
              + " reads "
              + plan.query().source().label()
              + ". To copy its rows again, drop the pump and create it again.");
    }
    StateTable.reset(transaction, plan);
  }

  /** It reads the rows, because after a RESET their times are not in order. */
  private static Progress firstRow(Snapshot snapshot, Table stream, @Nullable LocalDateTime time) {
    int rowtime = stream.position(Column.ROWTIME);
    int rowId = stream.position(Column.ROW_ID);
    BitSet columns = new BitSet();
    columns.set(rowtime);
    columns.set(rowId);
    long newest = snapshot.catalog().head(stream).version();
    try (Cursor cursor = snapshot.current(stream).scan(KeyRange.ALL, columns)) {
      Object[] row =
          cursor
              .rows()
              .filter(it -> time == null || !time.isAfter((LocalDateTime) it[rowtime]))
              .next();
      if (row == null) {
        return Progress.after(newest);
      }
      Version before = snapshot.held(stream, newest).lastBefore((Long) row[rowId]);
      return new Progress(before.number(), Math.max(0, (Long) row[rowId] - before.nextRowId()));
    }
  }
}
