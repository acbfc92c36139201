package io.tidemark.sql.statement;

import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.transaction.Locks;
import io.tidemark.processor.transaction.TableWriter;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.sql.syntax.Write;
import java.util.List;

/** TRUNCATE, which is a repair and so goes on during a pause. */
record Truncate(Write.Truncate statement) implements RowChange {
  @Override
  public void lock(Lookup lookup, Locks locks) {
    lookup.find(statement.table()).ifPresent(locks::alter);
  }

  @Override
  public Effect apply(Context context, Transaction transaction) {
    Table table = context.lookup().writable(statement.table());
    List<Object> prefix = Partitions.of(context, table, statement.partitions()).prefix();
    if (prefix.size() != statement.partitions().size()) {
      throw Errors.invalid(
          statement.partitions().get(0).column().position(),
          "TRUNCATE needs a value for each partition column up to the last that it names. For"
              + " other choices, use DELETE.");
    }
    TableWriter writer = transaction.write(table, Operation.TRUNCATE);
    writer.clear(prefix);
    return Effect.finish(writer);
  }

  @Override
  public List<String> explain(Context context) {
    return List.of("Truncate " + context.lookup().writable(statement.table()).name());
  }
}
