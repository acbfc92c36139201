package io.tidemark.sql.statement;

/** A statement that gives rows, and commits nothing. */
@FunctionalInterface
public interface Report {
  Rows open(Context context);
}
