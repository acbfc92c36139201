package io.tidemark.sql.job;

import io.tidemark.schemas.error.TidemarkException;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** What this node has seen of a job since it started. Safe from any thread. */
final class JobStatus {
  private volatile @Nullable LocalDateTime lastRun;
  private volatile @Nullable String lastError;

  @Nullable LocalDateTime lastRun() {
    return lastRun;
  }

  /** Null again once the job has got past it. */
  @Nullable String lastError() {
    return lastError;
  }

  void ran(LocalDateTime time) {
    lastRun = time;
  }

  void succeeded() {
    lastError = null;
  }

  void failed(TidemarkException error) {
    lastError = Failures.text(error);
  }
}
