package io.tidemark.processor.catalog;

import io.tidemark.schemas.type.DataType;
import org.jspecify.annotations.Nullable;

/** A column as DDL declares it. The default must already be a value of the type. */
public record ColumnDefinition(
    String name,
    DataType type,
    boolean nullable,
    @Nullable Object defaultValue,
    @Nullable String comment) {
  /** A nullable column with no default. */
  public static ColumnDefinition of(String name, DataType type) {
    return new ColumnDefinition(name, type, true, null, null);
  }

  public ColumnDefinition notNull() {
    return new ColumnDefinition(name, type, false, defaultValue, comment);
  }

  ColumnDefinition renamed(String newName) {
    return new ColumnDefinition(newName, type, nullable, defaultValue, comment);
  }
}
