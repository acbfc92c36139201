package io.tidemark.sql.statement;

import io.tidemark.processor.transaction.Locks;
import java.util.List;

/** A DML statement. */
public interface RowChange extends Change {
  /** The locks for a transaction in which other statements may read or write the same table. */
  default void lockAmongOthers(Lookup lookup, Locks locks) {
    lock(lookup, locks);
  }

  /** What it would do, a step a line. It writes and consumes nothing. */
  List<String> explain(Context context);

  /** Throws what running it would, as far as that is known without reading rows. */
  default void check(Context context) {
    explain(context);
  }
}
