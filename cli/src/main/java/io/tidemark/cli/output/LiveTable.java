package io.tidemark.cli.output;

import io.tidemark.client.Column;
import io.tidemark.client.Event;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Size;
import org.jline.utils.AttributedString;
import org.jline.utils.InfoCmp.Capability;
import org.jspecify.annotations.Nullable;

/** A live query's result as one table that is drawn over, and only ever at a whole version. */
final class LiveTable implements RowPrinter {
  private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** Three rules, the names, the status and the cursor's own. */
  private static final int OTHER_LINES = 6;

  private final List<Column> columns;
  private final LiveRows rows;
  private final org.jline.terminal.Terminal screen;
  private @Nullable Size drawnOn;
  private int drawnLines;
  private boolean whole;
  private boolean changed = true;
  private long drawnAt = System.nanoTime() - REDRAW_NANOS;

  LiveTable(Event.Header header, org.jline.terminal.Terminal screen) {
    this.columns = header.columns();
    this.rows = new LiveRows(header.key().orElse(null));
    this.screen = screen;
  }

  static boolean worksOn(org.jline.terminal.Terminal screen) {
    return screen.getColumns() > 0
        && screen.getStringCapability(Capability.parm_up_cursor) != null
        && screen.getStringCapability(Capability.clr_eos) != null;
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
    text.write(status(shown.size()) + hint);
    replace(text.toString().lines().toList(), size);
    changed = false;
    drawnAt = System.nanoTime();
  }

  /**
   * Writes every line whole, and never lets one wrap. Terminals disagree on the width of some
   * emoji, so to rewrite only a part of a line could garble it.
   */
  private void replace(List<String> lines, Size size) {
    if (size.equals(drawnOn)) {
      screen.puts(Capability.parm_up_cursor, drawnLines);
    } else if (drawnOn != null) {
      // The terminal may have rewrapped what was drawn, and then its top cannot be found.
      screen.puts(Capability.clear_screen);
    }
    screen.puts(Capability.exit_am_mode);
    for (String line : lines) {
      screen.writer().print(fit(line, size.getColumns()));
      screen.puts(Capability.clr_eol);
      screen.writer().print('\n');
    }
    screen.puts(Capability.enter_am_mode);
    screen.puts(Capability.clr_eos);
    screen.flush();
    drawnOn = size;
    drawnLines = lines.size();
  }

  private String status(int shown) {
    if (!rows.isWhole()) {
      return "The last " + ReplyPrinter.rowCount(shown) + " of many.";
    }
    return (shown < rows.count() ? "The last " + shown + " of " : "")
        + ReplyPrinter.rowCount(rows.count())
        + ".";
  }

  private static String fit(String line, int columns) {
    AttributedString text = new AttributedString(line);
    return text.columnLength() < columns
        ? line
        : text.columnSubSequence(0, Math.max(0, columns - 2)) + "…";
  }
}
