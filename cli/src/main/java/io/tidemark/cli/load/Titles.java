package io.tidemark.cli.load;

import io.tidemark.cli.load.CsvLayout.Line;
import io.tidemark.schemas.type.Casts;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a header from the titles above it and the values below, where no table gives the names. */
final class Titles {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final int MOST = 20;

  private Titles() {}

  /**
   * How many of the rows stand above the header.
   *
   * @param used the number of columns that hold anything
   */
  static int count(List<Line> lines, long used) {
    int first = 0;
    while (first < lines.size() && lines.get(first).filled() * 2L <= used) {
      first++;
    }
    for (int row = first + 1; row < Math.min(lines.size() - 1, first + MOST); row++) {
      if (isLaterHeader(lines, row, used)) {
        return row;
      }
    }
    return first;
  }

  /**
   * A title such as "Sales, March" is as wide as a header. Each sign of one also fits some table,
   * such as one with a row of units, so it takes two.
   */
  private static boolean isLaterHeader(List<Line> lines, int row, long used) {
    Line line = lines.get(row);
    if (!namesAll(line, used)) {
      return false;
    }
    // In a title a space follows a comma, though none does in the table.
    boolean noneAbove =
        lines.subList(0, row).stream()
            .noneMatch(it -> namesAll(it, used) && (it.isTight() || !line.isTight()));
    // An empty line means nothing in a file that has one after every row.
    boolean setApart =
        lines.get(row - 1).isApartFrom(line)
            && IntStream.range(row + 1, lines.size())
                .anyMatch(i -> !lines.get(i - 1).isApartFrom(lines.get(i)));
    List<Line> below = lines.subList(row + 1, lines.size());
    boolean overValues =
        IntStream.range(0, line.fields().size())
            .mapToObj(i -> column(below, i))
            .anyMatch(values -> !values.isEmpty() && values.stream().allMatch(Titles::isValue));
    return noneAbove ? setApart || overValues : setApart && overValues;
  }

  private static boolean namesAll(Line line, long used) {
    return line.fields().stream()
                .map(Spelling::bare)
                .filter(name -> !Spelling.isMissing(name))
                .count()
            >= used
        && line.fields().stream().map(Spelling::bare).allMatch(it -> isYear(it) || !isValue(it));
  }

  /** A file without a header must not lose its first row to one. */
  static void checkHeader(List<Line> lines) {
    Line header = lines.get(0);
    for (int i = 0; i < header.fields().size(); i++) {
      String name = Spelling.bare(header.fields().get(i));
      if (isYear(name) ? holdsYears(column(lines.subList(1, lines.size()), i)) : isValue(name)) {
        throw Cell.refuse(
            header.number(),
            i + 1,
            Casts.quote(name)
                + " looks like a value, not a column's name. Add a header, or name its line with --header-line.");
      }
    }
  }

  private static List<String> column(List<Line> lines, int position) {
    return lines.stream()
        .filter(line -> position < line.fields().size())
        .map(line -> Spelling.bare(line.fields().get(position)))
        .filter(text -> !Spelling.isMissing(text))
        .toList();
  }

  private static boolean holdsYears(List<String> values) {
    return !values.isEmpty() && values.stream().allMatch(Titles::isYear);
  }

  private static boolean isYear(String text) {
    return YEAR.matcher(text).matches();
  }

  private static boolean isValue(String text) {
    return Arrays.stream(DecimalMark.values()).anyMatch(mark -> mark.read(text) != null)
        || WrittenTime.parse(text) != null;
  }
}
