package io.tidemark.processor.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A bookmark in a table's versions; {@link StreamHead} says where it is. It outlives its table.
 *
 * @param tableName the table's name when the stream was made, to show once the table is gone
 * @param group the consumer group
 */
public record ChangeStream(
    Identity identity,
    long table,
    String tableName,
    ReadMode mode,
    boolean showInitialRows,
    @Nullable String comment,
    String group)
    implements CatalogObject {
  @Override
  public String noun() {
    return "stream";
  }

  public ChangeStream withComment(@Nullable String text, long time) {
    return new ChangeStream(
        identity.modified(time), table, tableName, mode, showInitialRows, text, group);
  }
}
