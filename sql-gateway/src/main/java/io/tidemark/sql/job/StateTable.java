package io.tidemark.sql.job;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.ColumnDefinition;
import io.tidemark.processor.catalog.Job;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.catalog.TableDefinition;
import io.tidemark.processor.catalog.TableKind;
import io.tidemark.processor.catalog.TableProperty;
import io.tidemark.processor.catalog.Tables;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.read.Cursor;
import io.tidemark.processor.read.KeyRange;
import io.tidemark.processor.read.Snapshot;
import io.tidemark.processor.transaction.TableWriter;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.schemas.type.Bytes;
import io.tidemark.schemas.type.DataType;
import io.tidemark.sql.live.Dataflow;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The hidden table in which a flow over a stream keeps its working state, as opaque entries. */
final class StateTable {
  private static final String NAME = "state";
  private static final TableDefinition DEFINITION =
      new TableDefinition(
          TableKind.STATE,
          List.of(
              ColumnDefinition.of("key", DataType.BINARY),
              ColumnDefinition.of("value", DataType.BINARY)),
          List.of("key"),
          List.of(),
          Map.of(TableProperty.RETAIN_HOURS.key(), "0"),
          null);

  private StateTable() {}

  /** Leaves the job with an empty table if it stores state, and with none if it does not. */
  static void reset(Transaction transaction, FlowPlan plan) {
    find(transaction.catalog(), plan.job()).ifPresent(transaction::drop);
    if (plan.storesState()) {
      transaction.save(Tables.create(transaction.identify(plan.job().id(), NAME), DEFINITION));
    }
  }

  static void load(Snapshot snapshot, Job job, Dataflow dataflow) {

    Table table = find(snapshot.catalog(), job).orElseThrow();
    try (Cursor cursor = snapshot.current(table).scan(KeyRange.ALL, table.allPositions())) {
      cursor
          .rows()
          .forEach(row -> dataflow.load(((Bytes) row[0]).array(), ((Bytes) row[1]).array()));
    }
  }

  static TableWriter writer(Transaction transaction, Job job) {
    return transaction.write(find(transaction.catalog(), job).orElseThrow(), Operation.MERGE);
  }

  /** Writes what has changed in the dataflow's state since the last call. */
  static void save(Dataflow dataflow, TableWriter writer) {
    dataflow.takeStateChanges(
        (key, value) -> {
          if (value == null) {
            writer.delete(new Object[] {new Bytes(key), null});
          } else {
            writer.put(new Object[] {new Bytes(key), new Bytes(value)});
          }
        });
  }

  private static Optional<Table> find(Catalog catalog, Job job) {
    return catalog.find(job.id(), NAME).map(Table.class::cast);
  }
}
