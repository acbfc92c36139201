package io.tidemark.sql.live;

import io.tidemark.processor.work.Source;
import io.tidemark.sql.plan.Compiler;
import io.tidemark.sql.plan.Evaluator;
import io.tidemark.sql.plan.Plan;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A filter or a projection, which treats the old row and the new one alike. */
final class RowStage implements Stage {
  private final Function<Object[], Object @Nullable []> change;

  RowStage(Plan.Filter plan, Compiler compiler) {
    Evaluator condition = compiler.compile(plan.condition());
    this.change = row -> condition.test(row) ? row : null;
  }

  RowStage(Plan.Project plan, Compiler compiler) {
    this.change = compiler.compile(plan.columns())::apply;
  }

  @Override
  public Source<Delta> apply(Source<Delta> input, Moment moment) {
    return input
        .map(delta -> new Delta(delta.identity(), changed(delta.before()), changed(delta.after())))
        .filter(Delta::changes);
  }

  private Object @Nullable [] changed(Object @Nullable [] row) {
    return row == null ? null : change.apply(row);
  }
}
