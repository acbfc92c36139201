package io.tidemark.processor.transaction;

import io.tidemark.processor.catalog.Column;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.change.RowCodec;
import io.tidemark.processor.commit.Written;
import io.tidemark.processor.merge.Absent;
import io.tidemark.processor.read.Cursor;
import io.tidemark.processor.read.KeyRange;
import io.tidemark.processor.work.Reservation;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.error.TidemarkException;
import io.tidemark.schemas.type.Bytes;
import io.tidemark.schemas.type.Casts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gathers changes that arrive in order, as from a topic, into one version of a table. A version
 * keeps one net change for each key, so a change is refused (false) if its key has one already: the
 * caller commits, and offers it to the next version. No state in between is lost that way. An empty
 * version refuses nothing. Rows are as {@link TableWriter} takes them.
 */
public final class NextVersion implements AutoCloseable {
  private static final int BYTES_PER_KEY = 96;

  private final Transaction transaction;
  private final Table table;
  private final RowCodec codec;
  private final Reservation memory;
  private final Map<Bytes, Operation> keys = new HashMap<>();
  private final Map<Operation, TableWriter> writers = new EnumMap<>(Operation.class);

  /** The transaction holds the table's exclusive lock. */
  public NextVersion(Transaction transaction, Table table) {
    this.transaction = transaction;
    this.table = table;
    codec = new RowCodec(table);
    memory = transaction.workspace().reserve("the keys of a version");
  }

  /** Upserts under the table's merge rule. Without a primary key, every row is a new one. */
  public boolean upsert(Object[] row) {
    if (isTruncation() || (table.hasPrimaryKey() && !claim(key(row), Operation.APPEND))) {
      return false;
    }
    writer(Operation.APPEND).insert(row);
    return true;
  }

  /**
   * Deletes the row's key, under the version rule if the row has a version. One without, such as
   * the tombstone that follows a delete, leaves the remembered version of a deleted key alone.
   */
  public boolean delete(Object[] row) {
    if (!table.hasPrimaryKey()) {
      throw ErrorCode.INVALID_VALUE.error(
          "The "
              + table.label()
              + " has no primary key, so no row can be deleted by key. Leave deletes out, or write"
              + " to a table with a key.");
    }
    Bytes key = key(row);
    boolean ruled = table.hasVersionColumn();
    if (!ruled && keys.get(key) == Operation.DELETE) {
      return true;
    } else if (isTruncation() || !claim(key, Operation.DELETE)) {
      return false;
    }
    if (ruled && hasVersion(row)) {
      writer(Operation.DELETE).deleteVersioned(row);
    } else if (!ruled || isLive(row)) {
      writer(Operation.DELETE).delete(row);
    }
    return true;
  }

  /** Deletes every row, in a version of its own. */
  public boolean truncate() {
    if (!writers.isEmpty()) {
      return false;
    }
    writer(Operation.TRUNCATE).clear(List.of());
    return true;
  }

  /**
   * As {@link #truncate()}, unless the row has a version: then each key is deleted under the
   * version rule, so that a replay neither empties the table again nor revives what came before.
   */
  public boolean truncate(Object[] versioned) {
    if (!table.hasVersionColumn() || !hasVersion(versioned)) {
      return truncate();
    } else if (!writers.isEmpty()) {
      return false;
    }
    TableWriter writer = writer(Operation.TRUNCATE);
    BitSet key = new BitSet();
    table.keyPositions().forEach(key::set);
    Object[] doomed = versioned.clone();
    try (Cursor stored = transaction.current(table).scan(KeyRange.ALL, key)) {
      stored
          .rows()
          .forEach(
              row -> {
                key.stream().forEach(part -> doomed[part] = row[part]);
                writer.deleteVersioned(doomed);
              });
    }
    return true;
  }

  /** Ends the writes, for the caller to commit. */
  public Written finish() {
    long rows = 0;
    long version = transaction.catalog().head(table).version();
    List<String> warnings = new ArrayList<>();
    for (TableWriter writer : writers.values()) {
      writer.finish();
      Written written = writer.result();
      rows += written.rowsAffected();
      version = Math.max(version, written.version());
      warnings.addAll(written.warnings());
    }
    return new Written(rows, version, List.copyOf(warnings));
  }

  @Override
  public void close() {
    memory.close();
  }

  private boolean isTruncation() {
    return writers.containsKey(Operation.TRUNCATE);
  }

  private TableWriter writer(Operation operation) {
    return writers.computeIfAbsent(operation, it -> transaction.write(table, it));
  }

  private boolean claim(Bytes key, Operation operation) {
    memory.grow(BYTES_PER_KEY + key.array().length);
    return keys.putIfAbsent(key, operation) == null;
  }

  private boolean hasVersion(Object[] row) {
    Object version = row[table.versionPosition()];
    return version != null && !(version instanceof Absent);
  }

  private boolean isLive(Object[] row) {
    List<Object[]> key = List.<Object[]>of(keyParts(row).toArray());
    return transaction.current(table).lookup(key, new BitSet()).get(0) != null;
  }

  private Bytes key(Object[] row) {
    return new Bytes(codec.key(keyParts(row)));
  }

  private List<Object> keyParts(Object[] row) {
    return table.keyPositions().stream().map(i -> keyPart(table.columns().get(i), row[i])).toList();
  }

  private static Object keyPart(Column column, @Nullable Object given) {
    Object value = given instanceof Absent ? column.defaultValue() : given;
    try {
      if (value == null) {
        throw ErrorCode.INVALID_VALUE.error("It is part of the key. Give it a value.");
      }
      return Casts.convert(value, column.type());
    } catch (TidemarkException e) {
      throw column.locate(e);
    }
  }
}
