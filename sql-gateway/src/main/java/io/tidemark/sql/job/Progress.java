package io.tidemark.sql.job;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.Job;
import io.tidemark.processor.catalog.JobHead;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.transaction.Transaction;
import java.util.Map;

/**
 * How far a flow has come in a table or a native stream.
 *
 * @param version the last one that is wholly applied
 * @param rows how many rows of the next version are applied too, or {@link #INITIAL}
 */
record Progress(long version, long rows) {
  /** The result as of the version is yet to be written. */
  static final long INITIAL = -1;

  private static final String ROWS = "rows";

  static Progress after(long version) {
    return new Progress(version, 0);
  }

  static Progress of(Catalog catalog, Job job) {
    return new Progress(
        catalog.head(job).map(JobHead::version).orElse(0L),
        catalog.offsets(job, ROWS).getOrDefault(0, 0L));
  }

  boolean isInitial() {
    return rows == INITIAL;
  }

  void store(Transaction transaction, Job job, Table source) {
    if (of(transaction.catalog(), job).rows != rows) {
      transaction.position(job, ROWS, Map.of(0, rows));
    }
    transaction.position(job, source, version);
  }
}
