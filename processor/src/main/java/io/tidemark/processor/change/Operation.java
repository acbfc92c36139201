package io.tidemark.processor.change;

/** What made a version. A transaction that mixes operations on a table is a MERGE. */
public enum Operation {
  CREATE,
  APPEND,
  OVERWRITE,
  UPDATE,
  DELETE,
  MERGE,
  TRUNCATE,
  RESTORE
}
