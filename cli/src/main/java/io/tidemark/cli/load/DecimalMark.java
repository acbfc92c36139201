package io.tidemark.cli.load;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two ways to write numbers. Each groups thousands with the other's mark, a space or '. */
enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  private final char mark;
  private final Pattern unsigned;

  DecimalMark(char mark, char other) {
    this.mark = mark;
    // Groups of two before the last are Indian: 12,34,567.
    String grouped =
        "[1-9]\\d{0,2}(["
            + other
            + " \u00a0\u202f\u2009'’])\\d{3}(?:\\2\\d{3})*+"
            + (other == ',' ? "|[1-9]\\d?(?:,\\d\\d(?=,))++,\\d{3}" : "");
    this.unsigned =
        Pattern.compile("(" + grouped + "|\\d*+)(?:[" + mark + "](\\d++))?([eE][+-]?\\d{1,4})?");
  }

  /** The number as SQL spells it, with all its digits; null if the text is none with this mark. */
  @Nullable String read(String text) {
    if (isPlain(text)) {
      return text.replace(mark, '.');
    }
    String sign = "-";
    String digits;
    if (text.startsWith("-") || text.startsWith("\u2212")) {
      digits = text.substring(1);
    } else if (text.startsWith("(") && text.endsWith(")")) {
      digits = text.substring(1, text.length() - 1);
    } else if (text.endsWith("-")) {
      digits = text.substring(0, text.length() - 1);
    } else {
      sign = "";
      digits = text.startsWith("+") ? text.substring(1) : text;
    }
    Matcher parts = unsigned.matcher(digits);
    if (!parts.matches() || (parts.group(1).isEmpty() && parts.group(3) == null)) {
      return null;
    }
    StringBuilder number = new StringBuilder(sign);
    parts.group(1).chars().filter(DecimalMark::isDigit).forEach(c -> number.append((char) c));
    number.append(parts.group(3) == null ? "" : "." + parts.group(3));
    return number.append(parts.group(4) == null ? "" : parts.group(4)).toString();
  }

  /** Digits with at most a minus and one mark among them, as nearly all numbers are. */
  private boolean isPlain(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int point = text.indexOf(mark);
    for (int i = start; i < text.length(); i++) {
      if (i != point && !isDigit(text.charAt(i))) {
        return false;
      }
    }
    return text.length() > start && point != text.length() - 1;
  }

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }
}
