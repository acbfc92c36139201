package io.tidemark.processor.catalog;

/**
 * What a table counts across versions.
 *
 * @param firstRowId a native stream's rows below this id have expired
 * @param nextRowId the hidden id of the next row, in a table without a primary key
 * @param clock a native stream's highest ROWTIME or bound, in microseconds since 1970
 * @param lateRows rows left out because they were behind the clock
 * @param discardedRows rows left out because their version column was behind the stored one
 */
public record Counters(
    long firstRowId, long nextRowId, long clock, long lateRows, long discardedRows) {
  public static final Counters START = new Counters(1, 1, 0, 0, 0);

  public Counters withFirstRowId(long id) {
    return new Counters(id, nextRowId, clock, lateRows, discardedRows);
  }

  public Counters withClock(long time) {
    return new Counters(firstRowId, nextRowId, time, lateRows, discardedRows);
  }
}
