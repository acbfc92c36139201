package io.tidemark.sql.job;

import io.tidemark.processor.catalog.Column;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.catalog.TableKind;
import io.tidemark.processor.merge.Absent;
import io.tidemark.schemas.error.ErrorCode;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table that a flow writes, and where the query's columns go in its rows. */
final class Target {
  private final Table table;
  private final int[] positions;
  private final List<Integer> key;

  Target(Table table, List<Integer> columnIds) {
    this.table = table;
    positions = columnIds.stream().mapToInt(id -> position(table, id)).toArray();
    key = table.keyPositions();
  }

  Table table() {
    return table;
  }

  boolean isView() {
    return table.kind() == TableKind.MATERIALIZED_VIEW;
  }

  /** Whether the query gives a native stream its ROWTIME, which must then never fall. */
  boolean isGivenRowtime() {
    return Arrays.stream(positions)
        .anyMatch(position -> table.columns().get(position).role() == Column.Role.ROWTIME);
  }

  Object[] row(Object[] result) {
    Object[] row = new Object[table.columns().size()];
    Arrays.fill(row, Absent.OMITTED);
    for (int i = 0; i < positions.length; i++) {
      row[positions[i]] = result[i];
    }
    return row;
  }

  /** A materialized view is keyed by the identity, whether its query selects that or not. */
  Object[] row(Object[] result, Object[] identity) {
    Object[] row = row(result);
    for (int i = 0; isView() && i < identity.length; i++) {
      row[key.get(i)] = identity[i];
    }
    return row;
  }

  /** Equal for rows that the table would store under one key. */
  List<?> key(Object[] row) {
    Object[] parts = new Object[key.size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = stored(row, key.get(i));
    }
    return Arrays.asList(parts);
  }

  /** The ROWTIME that a row names, or null where the stream gives it one, or is no stream. */
  @Nullable LocalDateTime rowtime(Object[] row) {
    return table.kind() == TableKind.NATIVE_STREAM
        ? (LocalDateTime) stored(row, table.position(Column.ROWTIME))
        : null;
  }

  private @Nullable Object stored(Object[] row, int position) {
    Column column = table.columns().get(position);
    Object value = row[position];
    return column.assign(value instanceof Absent ? column.defaultValue() : value);
  }

  private static int position(Table table, int columnId) {
    return table
        .positionOf(columnId)
        .orElseThrow(
            () ->
                ErrorCode.COLUMN_NOT_FOUND.error(
                    "A column that the pump writes was dropped from "
                        + table.label()
                        + ". Replace the pump."));
  }
}
