package io.tidemark.sql.job;

import io.tidemark.processor.foreign.ForeignRecord;
import io.tidemark.processor.merge.Absent;
import io.tidemark.processor.read.Snapshot;
import io.tidemark.processor.transaction.NextVersion;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.error.TidemarkException;
import io.tidemark.sql.plan.Compiler;
import io.tidemark.sql.plan.Plan;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts one foreign record through a query that keeps no state, and its result into a version. */
record RecordWriter(
    Computation computation, Snapshot snapshot, Target target, NextVersion version) {
  /** False if the record must wait for the next version. Only a keyed table loses rows. */
  boolean write(ForeignRecord record) {
    ForeignRecord.Row row = record.row();
    if (row.kind() != ForeignRecord.Kind.UPSERT && !target.table().hasPrimaryKey()) {
      if (!computation.plan().query().showsEvents()) {
        return true;
      }
      row = new ForeignRecord.Row(ForeignRecord.Kind.UPSERT, row.values(), row.unavailable());
    }
    try {
      return row.kind() == ForeignRecord.Kind.TRUNCATE ? truncate(row) : write(row);
    } catch (TidemarkException e) {
      throw record.locate(e);
    }
  }

  private boolean truncate(ForeignRecord.Row row) {
    Plan query = computation.plan().query().plan();
    return version.truncate(
        target.row(Truncations.result(query, row.values(), new Compiler(snapshot::now))));
  }

  private boolean write(ForeignRecord.Row row) {
    BitSet unknown =
        row.unavailable().isEmpty()
            ? row.unavailable()
            : unknown(computation.plan().query().plan(), row.unavailable());
    Object[] result =
        Computation.only(computation.dataflow().apply(snapshot, List.<Object[]>of(row.values())));
    if (result == null) {
      return row.kind() != ForeignRecord.Kind.DELETE || deleteInDoubt(row);
    }
    Object[] values = result.clone();
    unknown.stream().forEach(column -> values[column] = Absent.UNCHANGED);
    return row.kind() == ForeignRecord.Kind.DELETE
        ? version.delete(target.row(values))
        : version.upsert(target.row(values));
  }

  /**
   * A delete often carries only its key, with NULL in the columns that a condition or a join reads.
   * It is applied unless a condition is false, since deleting an absent key does no harm.
   */
  private boolean deleteInDoubt(ForeignRecord.Row row) {
    Object[] result =
        inDoubt(computation.plan().query().plan(), row.values(), new Compiler(snapshot::now));
    if (result == null) {
      return true;
    }
    Object[] doomed = target.row(result);
    return target.key(doomed).contains(null) || version.delete(doomed);
  }

  private static Object @Nullable [] inDoubt(Plan step, Object[] values, Compiler compiler) {
    if (step.inputs().isEmpty()) {
      return step instanceof Plan.Foreign ? values : null;
    }
    Object[] row = inDoubt(step.inputs().get(0), values, compiler);
    if (row == null) {
      return null;
    } else if (step instanceof Plan.Project project) {
      return compiler.compile(project.columns()).apply(row);
    } else if (step instanceof Plan.Filter filter) {
      return Boolean.FALSE.equals(compiler.compile(filter.condition()).evaluate(row)) ? null : row;
    }
    return Arrays.copyOf(row, step.width());
  }

  /** The slots of a step's rows that come from values which Debezium left out as unchanged. */
  private static BitSet unknown(Plan step, BitSet unavailable) {
    if (step.inputs().isEmpty()) {
      return unavailable;
    }
    BitSet input = unknown(step.inputs().get(0), unavailable);
    if (step instanceof Plan.Project project) {
      BitSet output = new BitSet();
      for (int i = 0; i < project.width(); i++) {
        output.set(i, project.columns().get(i).fields().intersects(input));
      }
      return output;
    } else if (step.expressions().stream().anyMatch(it -> it.fields().intersects(input))) {
      throw ErrorCode.INVALID_VALUE.error(
          "A condition reads a column that Debezium left out as unchanged. Give the source table"
              + " REPLICA IDENTITY FULL, or apply the condition to the target table.");
    }
    return input;
  }
}
