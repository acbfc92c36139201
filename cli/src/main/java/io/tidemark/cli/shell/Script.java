package io.tidemark.cli.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * SQL text, cut at the semicolons where a request may end: outside quotes, comments and
 * transactions. It reads no more of the text than that takes; the server is the judge of the rest.
 */
public final class Script {
  private static final Set<String> OPEN_TRANSACTION = Set.of("BEGIN", "START");
  private static final Set<String> CLOSE_TRANSACTION = Set.of("COMMIT", "ROLLBACK");

  private final String text;
  private final List<String> requests = new ArrayList<>();
  private int requestStart;
  private boolean inStatement;
  private boolean inTransaction;
  private boolean unfinished;

  private Script(String text) {
    this.text = text;
  }

  public static Script of(String text) {
    Script script = new Script(text);
    int at = 0;
    while (at < text.length()) {
      at = script.read(at);
    }
    return script;
  }

  /** Each request with the comments before it; the last may lack its semicolon. */
  public List<String> requests() {
    List<String> all = new ArrayList<>(requests);
    if (unfinished) {
      all.add(text.substring(requestStart));
    }
    return all;
  }

  /** Whether nothing but comments follows the last request's semicolon. */
  boolean isComplete() {
    return !unfinished;
  }

  /** Reads the token that starts at {@code at}, and returns where the next one starts. */
  private int read(int at) {
    char c = text.charAt(at);
    if (Character.isWhitespace(c)) {
      return at + 1;
    } else if (text.startsWith("--", at)) {
      int end = text.indexOf('\n', at);
      return end < 0 ? text.length() : end;
    } else if (text.startsWith("/*", at)) {
      int end = text.indexOf("*/", at + 2);
      unfinished |= end < 0;
      return end < 0 ? text.length() : end + 2;
    } else if (c == ';') {
      endStatement(at + 1);
      return at + 1;
    }
    int end = c == '\'' || c == '"' || c == '`' ? afterQuoted(at) : afterWord(at);
    if (!inStatement) {
      String word = text.substring(at, end).toUpperCase(Locale.ROOT);
      inTransaction =
          OPEN_TRANSACTION.contains(word) || (inTransaction && !CLOSE_TRANSACTION.contains(word));
    }
    inStatement = true;
    unfinished = true;
    return end;
  }

  private void endStatement(int end) {
    inStatement = false;
    if (unfinished && !inTransaction) {
      requests.add(text.substring(requestStart, end));
      requestStart = end;
      unfinished = false;
    }
  }

  /** A doubled quote needs no care: it reads as two quoted texts in a row. */
  private int afterQuoted(int start) {
    char quote = text.charAt(start);
    int at = start + 1;
    while (at < text.length() && text.charAt(at) != quote) {
      at += text.charAt(at) == '\\' && quote != '`' ? 2 : 1;
    }
    return Math.min(at + 1, text.length());
  }

  private int afterWord(int start) {
    int at = start;
    while (at < text.length() && Character.isLetterOrDigit(text.charAt(at))) {
      at++;
    }
    return Math.max(at, start + 1);
  }
}
