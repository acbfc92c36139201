package io.tidemark.sql.job;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.ChangeStream;
import io.tidemark.processor.catalog.Job;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * How a job is doing, as DESC shows it.
 *
 * @param lag the versions that it has yet to read or, from a foreign stream, the records
 */
public record JobReport(
    String state, @Nullable Long lag, @Nullable LocalDateTime lastRun, @Nullable String lastError) {

  static JobReport of(Job job, JobStatus status, Catalog catalog) {
    JobDefinition definition = JobDefinition.of(job);
    return new JobReport(
        state(job),
        definition.body() instanceof JobDefinition.Task task
            ? Long.valueOf(lag(task, catalog))
            : lag(job, status, catalog),
        status.lastRun(),
        definition.haltedBy() == null ? status.lastError() : definition.haltedBy());
  }

  private static String state(Job job) {
    return switch (job.kind()) {
      case TASK -> job.active() ? "ACTIVE" : "SUSPENDED";
      case PUMP -> job.active() ? "STARTED" : "STOPPED";
      case REFRESH -> job.active() ? "ACTIVE" : "STOPPED";
    };
  }

  private static long lag(JobDefinition.Task task, Catalog catalog) {
    return task.streams().stream()
        .flatMap(id -> catalog.object(id).stream())
        .mapToLong(stream -> lag((ChangeStream) stream, catalog))
        .sum();
  }

  private static long lag(ChangeStream stream, Catalog catalog) {
    var position = catalog.head(stream).position();
    return behind(catalog, stream.table(), position.initialRows() ? 1 : position.version());
  }

  private static @Nullable Long lag(Job job, JobStatus status, Catalog catalog) {
    return catalog
        .head(job)
        .map(head -> behind(catalog, head.source(), head.version()))
        .orElse(status.unreadRecords());
  }

  private static long behind(Catalog catalog, long table, long version) {
    return catalog.table(table).map(it -> catalog.head(it).version() - version).orElse(0L);
  }
}
