package io.tidemark.benchmarks;

import java.util.HexFormat;
import java.util.List;

/** A row of the one table that every workload uses. */
record Row(long id, long customer, String status, long amount, String note) {
  private static final List<String> STATUSES =
      List.of("accepted", "packaged", "returned", "finished");
  private static final HexFormat HEX = HexFormat.of();

  /** A key's row after that many updates. Its values look random, and are the same in every run. */
  static Row of(long id, int revision) {
    long bits = bits(id, revision);
    String note =
        HEX.toHexDigits(mix(bits + 1))
            + HEX.toHexDigits(mix(bits + 2))
            + HEX.toHexDigits((int) mix(bits + 3));
    return new Row(
        id, (bits >>> 40) % 100_000, STATUSES.get((int) (bits & 3)), amount(id, revision), note);
  }

  static long amount(long id, int revision) {
    return (bits(id, revision) >>> 2) % 1_000_000;
  }

  void appendCsv(StringBuilder csv) {
    csv.append(id).append(',').append(customer).append(',').append(status).append(',');
    csv.append(amount).append(',').append(note).append('\n');
  }

  private static long bits(long id, int revision) {
    return mix(mix(id) + revision);
  }

  /** SplitMix64's output function. */
  private static long mix(long value) {
    long z = value + 0x9e3779b97f4a7c15L;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
