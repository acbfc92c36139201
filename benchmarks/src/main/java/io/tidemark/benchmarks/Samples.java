package io.tidemark.benchmarks;

import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;

/** The times that one operation took. */
final class Samples {
  private static final int FEWEST = 3;

  private final long[] nanos;

  Samples(long... nanos) {
    this.nanos = Arrays.stream(nanos).sorted().toArray();
  }

  /** Does an operation once, checks its answer, and returns the nanoseconds that count. */
  interface Trial {
    long run() throws Exception;
  }

  /** Repeats the trial for the duration to warm it up, and then as long again to measure it. */
  static Samples of(Duration duration, Trial trial) throws Exception {
    repeat(duration, trial);
    return new Samples(repeat(duration, trial));
  }

  static long time(Step step) throws Exception {
    long start = System.nanoTime();
    step.run();
    return System.nanoTime() - start;
  }

  private static long[] repeat(Duration duration, Trial trial) throws Exception {
    LongStream.Builder nanos = LongStream.builder();
    long start = System.nanoTime();
    for (int i = 0; i < FEWEST || System.nanoTime() - start < duration.toNanos(); i++) {
      nanos.add(trial.run());
    }
    return nanos.build().toArray();
  }

  double medianMillis() {
    return percentileMillis(50);
  }

  /** By nearest rank. */
  double percentileMillis(int percent) {
    return nanos[(nanos.length * percent + 99) / 100 - 1] / 1e6;
  }

  double perSecond() {
    return nanos.length * 1e9 / Arrays.stream(nanos).sum();
  }
}
