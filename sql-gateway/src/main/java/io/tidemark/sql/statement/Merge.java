package io.tidemark.sql.statement;

import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.transaction.Locks;
import io.tidemark.processor.transaction.TableWriter;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.sql.plan.Nodes;
import io.tidemark.sql.syntax.Write;
import java.util.List;

/** MERGE: {@link MergeQuery} decides what happens to each row, and {@link MergeWriter} does it. */
record Merge(Write.Merge statement) implements RowChange {
  @Override
  public void lock(Lookup lookup, Locks locks) {
    lookup.find(statement.table()).ifPresent(locks::write);
    Input.lockStreams(lookup.sources(Nodes.relation(statement.source())), locks);
    Input.lockStreams(lookup, statement.expressions(), locks);
  }

  @Override
  public Effect apply(Context context, Transaction transaction) {
    Table table = context.lookup().updatable(statement.table(), "MERGE");
    MergeQuery query = new MergeQuery(statement, table, context);
    Input input = Input.of(context, query.select());
    TableWriter writer = transaction.write(table, Operation.MERGE);
    try (MergeWriter rows =
        new MergeWriter(table, query.steps(), writer, transaction.workspace())) {
      input.consume(transaction, rows::accept);
      Errors.runAt(statement.on().position(), rows::checkCardinality);
      rows.insertLast();
    }
    return Effect.finish(writer).withWarnings(query.warnings());
  }

  @Override
  public List<String> explain(Context context) {
    Table table = context.lookup().updatable(statement.table(), "MERGE");
    return Input.of(context, new MergeQuery(statement, table, context).select())
        .explain("Merge into", table);
  }
}
