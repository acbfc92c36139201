package io.tidemark.cli.output;

import io.tidemark.client.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A live query's changes one after another, each with {@code +} or {@code -} in a first column. */
final class ChangeLog implements RowPrinter {
  private static final Column CHANGE = new Column("__change", "STRING");

  private final RowPrinter rows;

  ChangeLog(List<Column> columns, Function<List<Column>, RowPrinter> printer) {
    this.rows = printer.apply(prepend(CHANGE, columns));
  }

  @Override
  public void row(List<@Nullable Object> values) {
    rows.row(prepend("+", values));
  }

  @Override
  public void delete(List<@Nullable Object> values) {
    rows.row(prepend("-", values));
  }

  @Override
  public void catchUp() {
    rows.catchUp();
  }

  @Override
  public void finish() {
    rows.finish();
  }

  private static <T> List<T> prepend(T first, List<T> rest) {
    List<T> all = new ArrayList<>(rest.size() + 1);
    all.add(first);
    all.addAll(rest);
    return all;
  }
}
