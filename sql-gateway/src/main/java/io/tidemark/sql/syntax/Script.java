package io.tidemark.sql.syntax;

import io.tidemark.sql.syntax.grammar.TidemarkParser;
import org.jspecify.annotations.Nullable;

/** The statements of a request, parsed one at a time so that earlier ones can run first. */
public final class Script {
  private final String text;
  private Place place = Place.START;
  private int start;

  public Script(String text) {
    this.text = text;
  }

  /** Parses a text that is exactly one name, such as the argument of {@code table_changes}. */
  public static QualifiedName name(String text) {
    return Trees.name(Parsing.whole(text, parser -> parser.wholeName().qualifiedName()));
  }

  /** How many {@code ?} the whole text has. */
  public int parameterCount() {
    if (text.indexOf('?') < 0) {
      return 0;
    }
    TextScanner scanner = new TextScanner(text, Place.START);
    while (scanner.peek() != TextScanner.END) {
      scanner.skip();
    }
    return scanner.parameters();
  }

  /** The next statement, or null after the last. Empty statements are passed over. */
  public @Nullable Statement next() {
    while (true) {
      StatementTokens first = new StatementTokens(text, place, text.length());
      var token = first.nextToken();
      if (token.getType() != TidemarkParser.EOF) {
        start = token.getStartIndex();
        break;
      } else if (first.place().offset() == text.length()) {
        return null;
      }
      place = first.place();
    }
    StatementTokens tokens = new StatementTokens(text, place, text.length());
    TidemarkParser.StatementContext tree =
        Parsing.parse(tokens, parser -> parser.wholeStatement().statement());
    place = tokens.place();
    return new StatementBuilder().visit(tree);
  }

  /** The start of the last statement's text. */
  public String excerpt(int length) {
    return text.substring(start, Math.min(place.offset(), start + length));
  }
}
