package io.tidemark.sql.job;

import io.tidemark.processor.read.Snapshot;
import io.tidemark.processor.transaction.TableWriter;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.processor.work.Source;
import io.tidemark.processor.work.Workspace;
import io.tidemark.sql.live.Dataflow;
import io.tidemark.sql.live.Delta;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A flow's dataflow, with memory that lasts from turn to turn and the table that backs it. */
final class Computation implements AutoCloseable {
  private final FlowPlan plan;
  private final Workspace workspace;
  private final Dataflow dataflow;
  private @Nullable TableWriter state;

  /** Takes over the workspace. */
  Computation(FlowPlan plan, Workspace workspace) {
    this.plan = plan;
    this.workspace = workspace;
    dataflow =
        plan.storesState()
            ? Dataflow.stored(plan.query(), workspace)
            : new Dataflow(plan.query(), workspace);
  }

  /** The result of one row under a query without state, or null where it leaves the row out. */
  static Object @Nullable [] only(Source<Delta> effect) {
    List<Delta> deltas = new ArrayList<>();
    effect.forEach(deltas::add);
    return deltas.isEmpty() ? null : deltas.get(0).after();
  }

  FlowPlan plan() {
    return plan;
  }

  Workspace workspace() {
    return workspace;
  }

  Dataflow dataflow() {
    return dataflow;
  }

  void load(Snapshot snapshot) {
    if (plan.storesState()) {
      StateTable.load(snapshot, plan.job(), dataflow);
    }
  }

  /** Adds the state as of the last step to the transaction. A step taken later stays out of it. */
  void keep(Transaction transaction) {
    if (plan.storesState()) {
      if (state == null) {
        state = StateTable.writer(transaction, plan.job());
      }
      StateTable.save(dataflow, state);
    }
  }

  /** Ends the transaction's writes to the state. */
  void finish() {
    if (state != null) {
      state.finish();
      state = null;
    }
  }

  @Override
  public void close() {
    dataflow.close();
    workspace.close();
  }
}
