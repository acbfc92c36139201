package io.tidemark.sql.plan;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.schemas.type.DataType;
import java.util.List;

/**
 * A plan that may hold {@link Expr.Parameter}s, and what it was made for.
 *
 * @param parameters the type of each of the request's
 * @param isSteady whether planning read no parameter's value, and nothing that a write can change
 */
record Template(
    PlannedQuery query,
    Catalog catalog,
    String schema,
    List<DataType> parameters,
    boolean isSteady) {
  /** How tables are joined depends on their sizes, so only a plan over one is used again. */
  boolean isReusable() {
    Plan step = query.plan();
    for (; step.inputs().size() == 1; step = step.inputs().get(0)) {
      if (step.expressions().stream()
          .anyMatch(it -> it.contains(Expr.Subquery.class::isInstance))) {
        return false;
      }
    }
    return isSteady && step instanceof Plan.Scan;
  }

  PlannedQuery with(List<Expr.Literal> values) {
    return values.isEmpty()
        ? query
        : new PlannedQuery(
            fill(query.plan(), values), query.names(), query.streams(), query.needs());
  }

  private static Plan fill(Plan plan, List<Expr.Literal> values) {
    return plan.map(input -> fill(input, values), part -> fill(part, values));
  }

  private static Expr fill(Expr expression, List<Expr.Literal> values) {
    return expression instanceof Expr.Parameter open
        ? values.get(open.index())
        : expression.map(operand -> fill(operand, values));
  }
}
