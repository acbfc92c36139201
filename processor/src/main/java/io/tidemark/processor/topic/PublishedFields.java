package io.tidemark.processor.topic;

import io.tidemark.processor.catalog.Column;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.catalog.TableProperty;
import io.tidemark.schemas.avro.Field;
import io.tidemark.schemas.type.DataType;
import java.util.List;

/** What a table's records are made of. */
final class PublishedFields {
  private static final Field ROW_ID =
      new Field(Column.ROW_ID, Column.ROW_ID, DataType.BIGINT, false);

  private PublishedFields() {}

  static boolean isJson(Table table) {
    return table.properties().text(TableProperty.FORMAT).equals("json");
  }

  /** They come from the first layout, so a key's bytes never change. */
  static List<Field> key(Table table) {
    return table.key().stream()
        .map(
            id ->
                table.layouts().get(0).slots().stream()
                    .filter(slot -> slot.column() == id)
                    .findFirst()
                    .map(slot -> slot.field())
                    .orElse(ROW_ID))
        .toList();
  }
}
