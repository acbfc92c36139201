package io.tidemark.sql.job;

import io.tidemark.processor.merge.Absent;
import io.tidemark.sql.plan.Compiler;
import io.tidemark.sql.plan.Plan;
import java.util.Arrays;

/** What a pump's query makes of a truncate, which has a place in its log but no row. */
final class Truncations {
  private Truncations() {}

  /**
   * The columns that come from the hidden ones alone. The others are absent, so that a version such
   * as {@code coalesce(n, 0)} cannot make the truncate older than every row.
   */
  static Object[] result(Plan step, Object[] values, Compiler compiler) {
    Object[] result = new Object[step.width()];
    Arrays.fill(result, Absent.OMITTED);
    if (step instanceof Plan.Foreign foreign) {
      int declared = foreign.stream().declared().size();
      System.arraycopy(values, declared, result, declared, result.length - declared);
    } else if (!step.inputs().isEmpty()) {
      Object[] input = result(step.inputs().get(0), values, compiler);
      if (step instanceof Plan.Project project) {
        for (int i = 0; i < result.length; i++) {
          var column = project.columns().get(i);
          if (column.fields().stream().noneMatch(field -> input[field] instanceof Absent)) {
            result[i] = compiler.compile(column).evaluate(input);
          }
        }
      } else {
        System.arraycopy(input, 0, result, 0, Math.min(input.length, result.length));
      }
    }
    return result;
  }
}
