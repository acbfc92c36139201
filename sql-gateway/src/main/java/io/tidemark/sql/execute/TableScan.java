package io.tidemark.sql.execute;

import com.google.common.collect.Lists;
import io.tidemark.processor.read.KeyRange;
import io.tidemark.processor.read.Snapshot;
import io.tidemark.processor.read.TableReader;
import io.tidemark.processor.work.Source;
import io.tidemark.sql.plan.Plan;
import java.util.List;
import java.util.Objects;

/** Reads the keys or ranges of a table that a plan's key filter admits, in key order. */
final class TableScan implements Operator {
  /** Few, because a look-up holds all of its rows at once, and each may be as large as any. */
  static final int KEYS_PER_LOOKUP = 32;

  private final Execution execution;
  private final Plan.Scan plan;
  private final KeyRanges ranges;

  TableScan(Operators operators, Plan.Scan plan) {
    this.execution = operators.execution();
    this.plan = plan;
    this.ranges = new KeyRanges(operators.compiler(), plan.table(), plan.keys());
  }

  static TableReader reader(Snapshot snapshot, Plan.Scan scan) {
    return scan.version().isPresent()
        ? snapshot.asOf(scan.table(), scan.version().getAsLong())
        : snapshot.current(scan.table());
  }

  @Override
  public Source<Object[]> open(Resources owner) {
    TableReader table = reader(execution.snapshot(), plan);
    List<KeyRange> wanted = ranges.evaluate();
    if (!plan.keys().isLookup(plan.table())) {
      return execution
          .checked(Source.of(wanted))
          .flatMap(range -> execution.rows(table.scan(range, plan.columns()), owner));
    }
    List<Object[]> keys = wanted.stream().map(range -> range.prefix().toArray()).toList();
    return execution.checked(
        Source.of(Lists.partition(keys, KEYS_PER_LOOKUP))
            .flatMap(
                batch ->
                    Source.of(
                        table.lookup(batch, plan.columns()).stream()
                            .filter(Objects::nonNull)
                            .toList())));
  }
}
