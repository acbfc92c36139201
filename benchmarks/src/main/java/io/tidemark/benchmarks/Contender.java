package io.tidemark.benchmarks;

import java.io.Closeable;

/** A running system. Closing it stops the processes that it started. */
interface Contender extends Closeable {
  /** Creates an empty table that records its changes. */
  Table create(String name) throws Exception;
}
