package io.tidemark.cli.shell;

import java.util.ArrayList;
import java.util.List;

/**
 * A piece of SQL that is still being typed. Unlike the server's lexer, this takes any text, and
 * keeps comments.
 */
record Token(Kind kind, int start, int end) {
  enum Kind {
    WORD,
    STRING,
    QUOTED_NAME,
    COMMENT,
    /** A block comment that lacks its end. */
    OPEN_COMMENT,
    SIGN
  }

  /** Everything but white space. */
  static List<Token> scan(String text) {
    List<Token> tokens = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      if (Character.isWhitespace(text.charAt(at))) {
        at++;
      } else {
        Token token = at(text, at);
        tokens.add(token);
        at = token.end;
      }
    }
    return tokens;
  }

  String in(String text) {
    return text.substring(start, end);
  }

  boolean isComment() {
    return kind == Kind.COMMENT || kind == Kind.OPEN_COMMENT;
  }

  private static Token at(String text, int start) {
    char first = text.charAt(start);
    if (text.startsWith("--", start)) {
      int end = text.indexOf('\n', start);
      return new Token(Kind.COMMENT, start, end < 0 ? text.length() : end);
    } else if (text.startsWith("/*", start)) {
      int end = text.indexOf("*/", start + 2);
      return end < 0
          ? new Token(Kind.OPEN_COMMENT, start, text.length())
          : new Token(Kind.COMMENT, start, end + 2);
    } else if (first == '\'' || first == '"' || first == '`') {
      return new Token(
          first == '\'' ? Kind.STRING : Kind.QUOTED_NAME, start, afterQuoted(text, start));
    }
    int end = start;
    while (end < text.length() && isWordPart(text.charAt(end))) {
      end++;
    }
    return end > start
        ? new Token(Kind.WORD, start, end)
        : new Token(Kind.SIGN, start, text.offsetByCodePoints(start, 1));
  }

  private static boolean isWordPart(char c) {
    return c == '_'
        || Character.isLetterOrDigit(c)
        || Character.getType(c) == Character.NON_SPACING_MARK;
  }

  /** A doubled quote needs no care: it reads as two quoted texts in a row. */
  private static int afterQuoted(String text, int start) {
    char quote = text.charAt(start);
    int at = start + 1;
    while (at < text.length() && text.charAt(at) != quote) {
      at += text.charAt(at) == '\\' && quote != '`' ? 2 : 1;
    }
    return Math.min(at + 1, text.length());
  }
}
