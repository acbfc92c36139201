package io.tidemark.sql.syntax;

import io.tidemark.sql.syntax.grammar.TidemarkParser.CallContext;
import io.tidemark.sql.syntax.grammar.TidemarkParser.QueryContext;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The rows of an INSERT … VALUES, left as text and read one cell at a time, so that they take no
 * memory of their own.
 */
public final class ValueRows implements Write.Rows {
  private final String text;
  private final Place start;
  private final boolean mayRead;

  private ValueRows(String text, Place start, boolean mayRead) {
    this.text = text;
    this.start = start;
    this.mayRead = mayRead;
  }

  /** Rows, and the place where their statement ends. */
  record Found(ValueRows rows, Place end) {}

  /** Checks the syntax of what follows VALUES. Empty if it is a query with more than rows. */
  static Optional<Found> find(String text, Place start, Runnable progress) {
    CellReader cells = new CellReader(text, start);
    boolean mayRead = readAll(cells, expression -> {}, progress);
    return cells.statementEnd().map(end -> new Found(new ValueRows(text, start, mayRead), end));
  }

  public CellReader read() {
    return new CellReader(text, start);
  }

  /** Gives the cells that could read a table: those with a subquery or a call. */
  public void forEachReader(Consumer<Expression> action) {
    if (mayRead) {
      readAll(read(), action, () -> {});
    }
  }

  private static boolean readAll(
      CellReader cells, Consumer<Expression> readers, Runnable progress) {
    boolean found = false;
    while (cells.nextRow()) {
      while (cells.nextCell()) {
        if (cells.kind() != CellReader.Kind.EXPRESSION) {
          continue;
        }
        progress.run();
        Expression cell = cells.expression();
        if (mayRead(cell)) {
          readers.accept(cell);
          found = true;
        }
      }
    }
    return found;
  }

  private static boolean mayRead(Expression expression) {
    return Trees.descendants(expression.tree()).stream()
        .anyMatch(part -> part instanceof QueryContext || part instanceof CallContext);
  }
}
