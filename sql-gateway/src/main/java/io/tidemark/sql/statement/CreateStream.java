package io.tidemark.sql.statement;

import static io.tidemark.sql.statement.Errors.invalid;

import io.tidemark.processor.catalog.Identity;
import io.tidemark.processor.catalog.ReadMode;
import io.tidemark.processor.catalog.StreamPosition;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.transaction.Locks;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.sql.syntax.Definition;

/** CREATE STREAM … ON TABLE. */
record CreateStream(Definition.CreateStream statement) implements Change {
  @Override
  public void lock(Lookup lookup, Locks locks) {}

  @Override
  public Effect apply(Context context, Transaction transaction) {
    if (Creation.isMoot(context.lookup(), statement.name(), statement.onConflict())) {
      return Effect.NONE;
    }
    Identity identity = Creation.identify(context, transaction, statement.name());
    Table table = context.lookup().table(statement.table());
    StreamProperties properties = new StreamProperties(statement.properties());
    ReadMode mode =
        properties
            .mode()
            .orElseThrow(
                () ->
                    invalid(
                        statement.position(),
                        "A stream needs a read_mode. Add STRMPROPERTIES ('read_mode'='append') for"
                            + " the last state of each changed row, or 'cdc' for every change."));
    Definition.AsOf start = statement.start();
    long version =
        start == null
            ? transaction.catalog().head(table).version()
            : Versions.start(context, table, start);
    transaction.createStream(
        identity,
        table,
        mode,
        new StreamPosition(version, properties.initialRows().orElse(false)),
        properties.comment().orElse(null));
    return Effect.NONE;
  }
}
