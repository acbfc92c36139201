package io.tidemark.sql.job;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.catalog.TableHead;
import io.tidemark.processor.transaction.Transaction;
import java.util.Map;
import java.util.Optional;

/**
 * Where a native stream was last RESET. Neither a bound nor a RESET is a version, so a stopped pump
 * could not otherwise tell which of its windows had closed by then.
 *
 * @param version the stream's newest at the time
 * @param clock how far the clock had come since that version, in microseconds since 1970
 */
public record LastReset(long version, long clock) {
  /** No topic can have this name. */
  private static final String NAME = "last reset";

  /** Notes a RESET, before the transaction sets the clock back. */
  public static void note(Transaction transaction, Table stream) {
    TableHead head = transaction.catalog().head(stream);
    long clock = head.counters().clock();
    long highest =
        at(transaction.catalog(), stream, head.version())
            .map(earlier -> Math.max(earlier.clock(), clock))
            .orElse(clock);
    transaction.position(stream, NAME, Map.of(0, head.version(), 1, highest));
  }

  /** Present if it came between that version and the next. */
  static Optional<LastReset> at(Catalog catalog, Table stream, long version) {
    Map<Integer, Long> stored = catalog.offsets(stream, NAME);
    return Optional.of(new LastReset(stored.getOrDefault(0, -1L), stored.getOrDefault(1, 0L)))
        .filter(reset -> reset.version() == version);
  }
}
