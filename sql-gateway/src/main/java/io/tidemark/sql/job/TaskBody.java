package io.tidemark.sql.job;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.read.Snapshot;
import io.tidemark.processor.transaction.Locks;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.processor.work.Workspace;

/** A task's SQL, which the code for ordinary statements runs. */
public interface TaskBody {
  /** Whether the WHEN condition holds or, without one, whether there is reason to run. */
  boolean isWanted(Snapshot snapshot);

  /** What a run would lock if the catalog stayed as it is. */
  Locks locks(Catalog catalog);

  /** A transaction that holds the locks of the DML and of the task. */
  Transaction begin(Workspace workspace);

  void apply(Transaction transaction);
}
