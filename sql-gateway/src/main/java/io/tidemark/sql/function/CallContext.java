package io.tidemark.sql.function;

import java.time.LocalDateTime;

/** What a function may know of the statement that calls it. */
@FunctionalInterface
public interface CallContext {
  /** The statement's time in UTC, the same for every row. */
  LocalDateTime now();
}
