package io.tidemark.cli.output;

import io.tidemark.client.Column;
import java.io.PrintWriter;
import java.util.List;

/** How results are printed. */
public enum Format {
  TABLE,
  CSV,
  JSON;

  RowPrinter finite(List<Column> columns, PrintWriter out) {
    return switch (this) {
      case TABLE -> new TablePrinter(columns, out);
      case CSV -> new CsvPrinter(columns, out);
      case JSON -> new JsonPrinter(columns, JsonPrinter.Layout.ARRAY, out);
    };
  }

  RowPrinter live(List<Column> columns, PrintWriter out) {
    return this == JSON
        ? new JsonPrinter(columns, JsonPrinter.Layout.LINES, out)
        : finite(columns, out);
  }
}
