package io.tidemark.cli.load;

import io.tidemark.cli.error.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * Where a CSV's table starts and how its fields are separated, as the start of the file shows.
 *
 * @param spaced whether spaces after the delimiters are only layout
 * @param width the fields of each row, with any empty ones after the last name
 */
record CsvLayout(char delimiter, long headerLine, boolean spaced, int width) {
  private static final int SAMPLE_ROWS = 200;

  /** A later one wins a tie, since commas also turn up inside titles and numbers. */
  private static final String DELIMITERS = ",|;\t";

  private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=(.)\"?\\R");

  /** A row that holds anything, from its first line to its last. */
  record Line(long number, long last, List<String> fields) {
    boolean isApartFrom(Line next) {
      return next.number > last + 1;
    }

    /** Whether a value follows a delimiter with no space between them. */
    boolean isTight() {
      return fields.stream().skip(1).anyMatch(field -> !field.isEmpty() && !field.startsWith(" "));
    }

    int filled() {
      return (int) fields.stream().filter(field -> !Spelling.bare(field).isEmpty()).count();
    }
  }

  /** The sample's rows under one delimiter, from the one that is most likely the header. */
  private record Candidate(char delimiter, List<Line> lines, long score) {}

  /** With {@code columns}, the header is the row that names most of them. */
  static CsvLayout detect(String sample, @Nullable Columns columns, ReadOptions options)
      throws IOException {
    if (sample.isBlank()) {
      throw new Refusal("The file is empty. Start it with a header that names the columns.");
    }
    Matcher hint = EXCEL_HINT.matcher(sample);
    boolean hinted = hint.lookingAt();
    Integer given = options.exported ? Integer.valueOf(1) : options.headerLine;
    long first = given != null ? given : hinted ? 2 : 1;
    Candidate best = null;
    for (char delimiter : delimiters(options, hinted ? hint.group(1) : DELIMITERS).toCharArray()) {
      List<Line> lines = parse(sample, delimiter, first);
      if (!lines.isEmpty()) {
        Candidate next =
            columns == null ? byShape(delimiter, lines) : byNames(delimiter, lines, columns);
        next = given == null ? next : new Candidate(delimiter, lines, next.score);
        if (best == null
            || next.score > best.score
            || (next.score == best.score && next.lines.get(0).fields.size() > 1)) {
          best = next;
        }
      }
    }
    if (best == null) {
      throw new Refusal(
          "No header is on line " + first + " or soon after it. Name its line with --header-line.");
    } else if (columns != null && best.score == 0) {
      throw new Refusal(
          "No row at the start of the file names a column of the table: "
              + columns.names()
              + ". Add a header with these names, or say what separates them with --delimiter.");
    } else if (columns == null && given == null) {
      Titles.checkHeader(best.lines);
    }
    return of(best, options);
  }

  private static CsvLayout of(Candidate found, ReadOptions options) {
    Line header = found.lines.get(0);
    List<String> names = header.fields;
    boolean spaced =
        !options.exported
            && names.size() > 1
            && names.stream().skip(1).allMatch(name -> name.startsWith(" "))
            && found.lines.stream().filter(Line::isTight).count() * 2 < found.lines.size();
    int named = names.size();
    while (Spelling.bare(names.get(named - 1)).isEmpty()) {
      named--;
    }
    // Only if every row agrees: one row's extra field more likely comes of an unquoted delimiter.
    List<Integer> widths =
        found.lines.stream().skip(1).map(it -> it.fields.size()).distinct().toList();
    int width = widths.size() == 1 && widths.get(0) >= named ? widths.get(0) : names.size();
    return new CsvLayout(found.delimiter, header.number, spaced, width);
  }

  private static String delimiters(ReadOptions options, String otherwise) {
    String given = options.exported ? "," : options.delimiter;
    if (given == null) {
      return otherwise;
    } else if (given.equalsIgnoreCase("tab") || given.equals("\\t")) {
      return "\t";
    } else if (given.length() != 1 || "\"\r\n".contains(given)) {
      throw new Refusal("--delimiter must be one character other than a quote, or the word tab.");
    }
    return given;
  }

  /** The rows that hold anything, read leniently: the delimiter may be the wrong one. */
  private static List<Line> parse(String sample, char delimiter, long first) throws IOException {
    CSVFormat format =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(delimiter)
            .setTrailingData(true)
            .setLenientEof(true)
            .get();
    // Commons CSV sees a quote only right after a delimiter.
    String text =
        sample
            .lines()
            .skip(first - 1)
            .collect(Collectors.joining("\n"))
            .replaceAll("(" + Pattern.quote(String.valueOf(delimiter)) + ") ++\"", "$1\" ");
    List<Line> lines = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      long number = first;
      for (CSVRecord record : parser) {
        Line line = new Line(number, first + parser.getCurrentLineNumber() - 1, record.toList());
        if (line.filled() > 0 && lines.add(line) && lines.size() == SAMPLE_ROWS) {
          break;
        }
        number = first + parser.getCurrentLineNumber();
      }
    }
    return lines;
  }

  private static Candidate byNames(char delimiter, List<Line> lines, Columns columns) {
    Candidate best = new Candidate(delimiter, lines, 0);
    for (int i = 0; i < lines.size() && best.score < columns.types().size(); i++) {
      long names =
          lines.get(i).fields.stream()
              .map(columns::find)
              .flatMap(Optional::stream)
              .distinct()
              .count();
      if (names > best.score) {
        best = new Candidate(delimiter, lines.subList(i, lines.size()), names);
      }
    }
    return best;
  }

  /** The right delimiter gives most rows one width, and the header fills most of that. */
  private static Candidate byShape(char delimiter, List<Line> lines) {
    Map<Integer, Integer> counts = new HashMap<>();
    lines.forEach(line -> counts.merge(line.fields.size(), 1, Integer::sum));
    int width =
        counts.keySet().stream()
            .filter(size -> size > 1)
            .max(Comparator.<Integer, Integer>comparing(counts::get).thenComparing(size -> size))
            .orElse(1);
    List<Line> table = lines.stream().filter(line -> line.fields.size() == width).toList();
    long used =
        IntStream.range(0, width)
            .filter(i -> table.stream().anyMatch(line -> !line.fields.get(i).isBlank()))
            .count();
    int header = Titles.count(lines, used);
    int rows = lines.size() - header;
    boolean tabular = width > 1 && (header == 0 ? rows > 0 : rows > 1 && table.size() * 2 > rows);
    return tabular
        ? new Candidate(delimiter, lines.subList(header, lines.size()), table.size())
        : new Candidate(
            delimiter, lines.subList(width == 1 && rows > 0 ? header : 0, lines.size()), 0);
  }
}
