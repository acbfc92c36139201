package io.tidemark.cli.output;

import io.tidemark.client.Column;
import io.tidemark.client.Event;
import io.tidemark.client.SqlException;
import io.tidemark.client.Summary;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the reply to one request. In CSV and JSON, standard output carries nothing but rows. */
public final class ReplyPrinter {
  private static final Column CHANGE = new Column("__change", "STRING");

  private final Format format;
  private final Terminal terminal;
  private @Nullable RowPrinter rows;
  private boolean live;
  private long count;

  public ReplyPrinter(Format format, Terminal terminal) {
    this.format = format;
    this.terminal = terminal;
  }

  public void print(Event event) {
    if (event instanceof Event.Header header) {
      begin(header);
    } else if (event instanceof Event.Row row) {
      row("+", row.values());
    } else if (event instanceof Event.Delete delete) {
      row("-", delete.values());
    } else if (event instanceof Event.End end) {
      end(end.summary());
    } else if (rows != null) {
      rows.catchUp();
    }
  }

  /** Whether the result being printed is a live query's. */
  public boolean isLive() {
    return rows != null && live;
  }

  /** Closes a result that will get no more rows. */
  public void finish() {
    if (rows != null) {
      rows.finish();
      rows = null;
    }
    terminal.out().flush();
  }

  /** Reports the failure of {@code sql}, the text as it was sent. */
  public void fail(SqlException error, String sql) {
    // An empty table above an error would read as an answer.
    if (count == 0) {
      rows = null;
    }
    finish();
    ErrorReport.lines(error, sql).forEach(terminal::complain);
  }

  private void begin(Event.Header header) {
    live = header.live();
    count = 0;
    rows =
        live
            ? format.live(prepend(CHANGE, header.columns()), terminal.out())
            : format.finite(header.columns(), terminal.out());
  }

  private void row(String change, List<@Nullable Object> values) {
    if (rows != null) {
      rows.row(live ? prepend(change, values) : values);
      count++;
    }
  }

  private void end(Summary summary) {
    String status = rows == null ? status(summary) : rowCount(count);
    finish();
    if (format == Format.TABLE) {
      terminal.say(status);
    }
    summary.warnings().forEach(text -> terminal.complain("Warning: " + Cells.printable(text)));
  }

  private static String status(Summary summary) {
    List<String> parts = new ArrayList<>(List.of("OK"));
    summary.rowsAffected().ifPresent(affected -> parts.add(rowCount(affected) + " affected"));
    summary.version().ifPresent(version -> parts.add("version " + version));
    return String.join(", ", parts);
  }

  private static String rowCount(long rows) {
    return rows + (rows == 1 ? " row" : " rows");
  }

  private static <T> List<T> prepend(T first, List<T> rest) {
    List<T> all = new ArrayList<>(rest.size() + 1);
    all.add(first);
    all.addAll(rest);
    return all;
  }
}
