package io.tidemark.sql.statement;

import io.tidemark.processor.catalog.Identity;
import io.tidemark.processor.catalog.Schema;
import io.tidemark.processor.transaction.Locks;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.sql.syntax.Definition;
import io.tidemark.sql.syntax.Definition.OnConflict;

/** CREATE SCHEMA. */
record CreateSchema(Definition.CreateSchema statement) implements Change {
  @Override
  public void lock(Lookup lookup, Locks locks) {}

  @Override
  public Effect apply(Context context, Transaction transaction) {
    String name = context.lookup().storedName(statement.name());
    if (statement.onConflict() == OnConflict.FAIL
        || transaction.catalog().findSchema(name).isEmpty()) {
      Errors.runAt(
          statement.name().position(),
          () -> transaction.save(new Schema(transaction.identify(Identity.PROJECT, name))));
    }
    return Effect.NONE;
  }
}
