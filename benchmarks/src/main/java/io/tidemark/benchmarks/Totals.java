package io.tidemark.benchmarks;

/** COUNT(*) and SUM(amount). */
record Totals(long count, long amount) {
  static final Totals NONE = new Totals(0, 0);

  Totals plus(Totals other) {
    return new Totals(count + other.count, amount + other.amount);
  }
}
