package io.tidemark.benchmarks;

/** Something to do, or to time. */
interface Step {
  void run() throws Exception;
}
