package io.tidemark.cli.output;

import io.tidemark.client.Column;
import java.io.PrintWriter;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** CSV with a header row. NULL is an empty field, and the empty string is {@code ""}. */
final class CsvPrinter implements RowPrinter {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\t\r\n]|\\A\\s|\\s\\z|\\A\\z");

  private final PrintWriter out;
  private final List<Boolean> numeric;

  CsvPrinter(List<Column> columns, PrintWriter out) {
    this.out = out;
    this.numeric = columns.stream().map(Cells::isNumeric).toList();
    out.println(
        columns.stream().map(column -> field(column.name())).collect(Collectors.joining(",")));
  }

  @Override
  public void row(List<@Nullable Object> values) {
    StringJoiner line = new StringJoiner(",");
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value == null) {
        line.add("");
      } else {
        line.add(numeric.get(i) ? Cells.text(value) : field(Cells.text(value)));
      }
    }
    out.println(line);
  }

  private static String field(String text) {
    String inert = Formulas.guard(text);
    return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
  }
}
