package io.tidemark.cli.output;

import io.tidemark.client.Column;
import io.tidemark.client.Event;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Size;
import org.jline.utils.AttributedString;
import org.jline.utils.Display;
import org.jspecify.annotations.Nullable;

/** A live query's result as one table that is drawn over, and only ever at a whole version. */
final class LiveTable implements RowPrinter {
  private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** Three rules, the names, the status and the cursor's own. */
  private static final int OTHER_LINES = 6;

  private final List<Column> columns;
  private final LiveRows rows;
  private final org.jline.terminal.Terminal screen;
  private final Display display;
  private boolean whole;
  private boolean changed = true;
  private long drawnAt = System.nanoTime() - REDRAW_NANOS;

  LiveTable(Event.Header header, org.jline.terminal.Terminal screen) {
    this.columns = header.columns();
    this.rows = new LiveRows(header.key());
    this.screen = screen;
    this.display = new Display(screen, false);
  }

  @Override
  public void row(List<@Nullable Object> values) {
    rows.add(values);
    whole = false;
    changed = true;
  }

  @Override
  public void delete(List<@Nullable Object> values) {
    rows.delete(values);
    whole = false;
    changed = true;
  }

  @Override
  public void catchUp() {
    whole = true;
    if (System.nanoTime() - drawnAt >= REDRAW_NANOS) {
      idle();
    }
  }

  @Override
  public void idle() {
    if (whole && changed) {
      draw(" Live until Ctrl-C.");
    }
  }

  @Override
  public void finish() {
    if (whole) {
      draw("");
    }
  }

  private void draw(String hint) {
    Size size = screen.getSize();
    rows.settle();
    List<List<@Nullable Object>> shown = rows.last(Math.max(1, size.getRows() - OTHER_LINES));
    StringWriter text = new StringWriter();
    TablePrinter table = new TablePrinter(columns, new PrintWriter(text));
    shown.forEach(table::row);
    table.finish();
    List<AttributedString> lines = new ArrayList<>();
    text.toString().lines().forEach(line -> lines.add(fit(line, size.getColumns())));
    lines.add(fit(status(shown.size()) + hint, size.getColumns()));
    lines.add(AttributedString.EMPTY);
    display.resize(size);
    display.update(lines, size.cursorPos(lines.size() - 1, 0));
    changed = false;
    drawnAt = System.nanoTime();
  }

  private String status(int shown) {
    if (!rows.isWhole()) {
      return "The last " + ReplyPrinter.rowCount(shown) + " of many.";
    }
    return (shown < rows.count() ? "The last " + shown + " of " : "")
        + ReplyPrinter.rowCount(rows.count())
        + ".";
  }

  /** A line that wrapped would push the table's top off the screen. */
  private static AttributedString fit(String line, int columns) {
    AttributedString text = new AttributedString(line);
    String kept =
        text.columnLength() < columns
            ? line
            : text.columnSubSequence(0, Math.max(0, columns - 2)) + "…";
    return new AttributedString(kept + "\n");
  }
}
