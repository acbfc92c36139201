package io.tidemark.sql.syntax;

import io.tidemark.schemas.error.Position;
import io.tidemark.sql.syntax.grammar.TidemarkParser.QueryContext;
import java.util.Optional;

/**
 * The rows of an INSERT … VALUES, left as text and read one cell at a time, so that they take no
 * memory of their own. No cell holds a subquery.
 */
public final class ValueRows implements Write.Rows {
  private final String text;
  private final Place start;

  private ValueRows(String text, Place start) {
    this.text = text;
    this.start = start;
  }

  /** Rows, and the place where their statement ends. */
  record Found(ValueRows rows, Place end) {}

  /**
   * Checks the syntax of what follows VALUES. Empty if that is more than rows without subqueries,
   * which makes it a query for the parser.
   */
  static Optional<Found> find(String text, Place start) {
    ValueRows rows = new ValueRows(text, start);
    CellReader cells = rows.read();
    while (cells.nextRow()) {
      while (cells.nextCell()) {
        if (cells.kind() == CellReader.Kind.EXPRESSION && hasSubquery(cells.expression())) {
          return Optional.empty();
        }
      }
    }
    return cells.statementEnd().map(end -> new Found(rows, end));
  }

  private static boolean hasSubquery(Expression expression) {
    return Trees.descendants(expression.tree()).stream().anyMatch(QueryContext.class::isInstance);
  }

  public CellReader read() {
    return new CellReader(text, start);
  }

  public Position position() {
    return start.position();
  }
}
