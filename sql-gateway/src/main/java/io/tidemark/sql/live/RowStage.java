package io.tidemark.sql.live;

import io.tidemark.processor.work.Source;
import io.tidemark.sql.plan.Compiler;
import io.tidemark.sql.plan.Evaluator;
import io.tidemark.sql.plan.Plan;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A filter or a projection, which treats the old row and the new one alike. */
final class RowStage implements Stage {
  private final Evaluator condition;
  private final Function<Object[], Object[]> columns;

  RowStage(Plan.Filter plan, Compiler compiler) {
    this.condition = compiler.compile(plan.condition());
    this.columns = Function.identity();
  }

  RowStage(Plan.Project plan, Compiler compiler) {
    this.condition = row -> true;
    this.columns = compiler.compile(plan.columns());
  }

  @Override
  public Source<Delta> apply(Source<Delta> input, Moment moment) {
    return input
        .map(delta -> new Delta(delta.identity(), changed(delta.before()), changed(delta.after())))
        .filter(Delta::changes);
  }

  private Object @Nullable [] changed(Object @Nullable [] row) {
    return row != null && condition.test(row) ? columns.apply(row) : null;
  }
}
