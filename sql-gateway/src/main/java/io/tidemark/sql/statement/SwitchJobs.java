package io.tidemark.sql.statement;

import io.tidemark.processor.catalog.CatalogObject;
import io.tidemark.processor.catalog.Job;
import io.tidemark.processor.transaction.Locks;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.schemas.type.Times;
import io.tidemark.sql.job.JobDefinition;
import io.tidemark.sql.syntax.Definition;

/** ALTER TASK … SUSPEND | RESUME, and ALTER PUMP … START | STOP for all of a list or for none. */
record SwitchJobs(Definition.SwitchJobs statement) implements Change {
  /** A job commits under its own lock, so it has stopped by the time that this returns. */
  @Override
  public void lock(Lookup lookup, Locks locks) {
    lookup.select(statement.jobs(), statement.kind()).forEach(locks::alter);
  }

  @Override
  public Effect apply(Context context, Transaction transaction) {
    long now = Times.micros(transaction.now());
    for (CatalogObject object : context.lookup().select(statement.jobs(), statement.kind())) {
      Job job = (Job) object;
      if (statement.state() == Definition.JobState.STARTED && !job.active()) {
        transaction.save(JobDefinition.started(job, now));
      } else if (statement.state() == Definition.JobState.STOPPED && job.active()) {
        transaction.save(JobDefinition.stopped(job, now, null));
      }
    }
    return Effect.NONE;
  }
}
