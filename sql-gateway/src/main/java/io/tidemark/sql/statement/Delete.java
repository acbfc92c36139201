package io.tidemark.sql.statement;

import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.transaction.Locks;
import io.tidemark.processor.transaction.TableWriter;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.sql.plan.Nodes;
import io.tidemark.sql.syntax.Expression;
import io.tidemark.sql.syntax.Write;
import java.util.List;

/** DELETE, as a query that gives the key of each chosen row. */
record Delete(Write.Delete statement) implements RowChange {
  @Override
  public void lock(Lookup lookup, Locks locks) {
    lookup.find(statement.table()).ifPresent(locks::write);
    Input.lockStreams(lookup, statement.expressions(), locks);
  }

  @Override
  public Effect apply(Context context, Transaction transaction) {
    Table table = context.lookup().updatable(statement.table(), "DELETE");
    Input input = input(context, table);
    TableWriter writer = transaction.write(table, Operation.DELETE);

    Object[] row = new Object[table.columns().size()];
    input.consume(transaction, Columns.placing(table.keyPositions(), row, writer::delete));
    return Effect.finish(writer);
  }

  @Override
  public List<String> explain(Context context) {
    Table table = context.lookup().updatable(statement.table(), "DELETE");
    return input(context, table).explain("Delete from", table);
  }

  private Input input(Context context, Table table) {
    Target target = new Target(table, statement.table(), statement.alias());
    Expression where = statement.where();
    return Input.of(
        context,
        Nodes.select(
            table.keyPositions().stream().map(target::column).toList(),
            target.relation(),
            where == null ? null : Nodes.expression(where)));
  }
}
