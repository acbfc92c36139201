package io.tidemark.benchmarks;

import java.io.Closeable;
import java.util.List;
import java.util.function.Consumer;

/** One client's hold on a table, for one thread. The nested types are what some systems add. */
interface Table extends Closeable {
  /** Commits the rows, and returns when that is acknowledged. */
  void upsert(List<Row> rows) throws Exception;

  /** Returns when a read of the last commit would not have to wait. For most, that is at once. */
  default void awaitReadable() throws Exception {}

  /** Does the upkeep that a user would run between bulk writes and small ones. Most need none. */
  default void settle() throws Exception {}

  /** Gives every row. A system that is read through its log gives a key's older rows first. */
  void scan(Consumer<Row> rows) throws Exception;

  /** Takes writers side by side. */
  interface Shared extends Table {
    Table connect() throws Exception;
  }

  interface Keyed extends Table {
    Row read(long id) throws Exception;
  }

  interface Summed extends Table {
    Totals totals() throws Exception;
  }

  interface Versioned extends Summed {
    long version() throws Exception;

    Totals totalsAt(long version) throws Exception;
  }

  interface Followed extends Table {
    /** Creates an empty table that records no changes of its own, where that is a choice. */
    Table createMirror() throws Exception;

    /** Takes a position at the end of this table's changes, and returns what consumes them. */
    Step follow(Table mirror) throws Exception;
  }
}
