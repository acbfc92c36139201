package io.tidemark.cli.load;

import io.tidemark.cli.output.Formulas;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV under its header. */
final class CsvFile implements TextFile {
  private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(grand )?(totals?|totale|totaal|sum|summe|gesamt|gesamtsumme):?");

  private final Text text;
  private final CsvLayout layout;
  private final ReadOptions options;
  private final Notes notes;

  /** Empty for a field without a name. */
  private final List<String> names = new ArrayList<>();

  CsvFile(Text text, @Nullable Columns columns, ReadOptions options, Notes notes)
      throws IOException {
    this.text = text;
    this.options = options;
    this.notes = notes;
    String sample = text.sample();
    this.layout = CsvLayout.detect(sample, columns, options);
    try (Pass pass = new Pass()) {
      for (String name : Objects.requireNonNull(pass.fields())) {
        names.add(
            name == null ? "" : options.exported ? Formulas.restore(name) : Spelling.bare(name));
      }
    }
    if (options.headerLine == null
        && sample.lines().limit(layout.headerLine() - 1).anyMatch(line -> !line.isBlank())) {
      notes.add(
          "The header is line "
              + layout.headerLine()
              + ", and what is above it is left out. --header-line names another.");
    }
  }

  @Override
  public List<Cell> header() {
    List<Cell> header = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      if (!names.get(i).isEmpty()) {
        header.add(new Cell(names.get(i), null, Cell.Kind.FIELD, layout.headerLine(), i + 1));
      }
    }
    return header;
  }

  /** Where the decimal mark is a comma, programs separate fields with something else. */
  @Override
  public @Nullable DecimalMark usualMark() {
    return layout.delimiter() == ',' ? DecimalMark.POINT : null;
  }

  @Override
  public Rows rows() throws IOException {
    return new Pass();
  }

  private final class Pass implements Rows {
    private final Decoder in = text.open();
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private long line;
    private boolean started;
    private String @Nullable [] ahead;

    Pass() throws IOException {
      BufferedReader lines = new BufferedReader(in);
      for (long skipped = 1; skipped < layout.headerLine() && lines.readLine() != null; skipped++) {
        in.beginRow(skipped + 1);
      }
      parser =
          CSVFormat.RFC4180
              .builder()
              .setDelimiter(layout.delimiter())
              .setIgnoreSurroundingSpaces(layout.spaced())
              // This makes an unquoted empty field null, and leaves a quoted one empty.
              .setQuoteMode(QuoteMode.ALL_NON_NULL)
              .get()
              .parse(lines);
      records = parser.iterator();
    }

    @Override
    public @Nullable Row next() throws IOException {
      if (!started) {
        started = true;
        fields();
        advance();
      }
      String[] fields = ahead;
      long start = line;
      if (fields == null) {
        return null;
      }
      advance();
      if (ahead == null && options.lastLine == null && !options.exported) {
        refuseTotal(fields, start);
      }
      return row(fields, start);
    }

    private void advance() throws IOException {
      do {
        ahead = fields();
      } while (ahead != null && isEmpty(ahead));
    }

    private String @Nullable [] fields() throws IOException {
      line = layout.headerLine() + parser.getCurrentLineNumber();
      in.beginRow(line);
      try {
        boolean wanted = !started || options.lastLine == null || line <= options.lastLine;
        return wanted && records.hasNext() ? records.next().values() : null;
      } catch (UncheckedIOException e) {
        if (!(e.getCause() instanceof CSVException)) {
          throw e.getCause();
        }
        throw Cell.refuse(
            line,
            1,
            "A quoted field of this row is not closed, or text follows its closing quote. Write a quote inside one as two quotes.");
      }
    }

    @Override
    public void close() throws IOException {
      parser.close();
    }
  }

  private boolean isEmpty(String[] fields) {
    if (options.exported) {
      return layout.width() > 1 && fields.length == 1 && fields[0] == null;
    }
    for (String field : fields) {
      if (isFilled(field)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isFilled(@Nullable String field) {
    return field != null && !Spelling.bare(field).isEmpty();
  }

  private static void refuseTotal(String[] fields, long line) {
    String first = Arrays.stream(fields).filter(CsvFile::isFilled).findFirst().orElse("");
    if (TOTAL.matcher(Spelling.bare(first)).matches()) {
      throw Cell.refuse(
          line,
          Arrays.asList(fields).indexOf(first) + 1,
          "The last row looks like a row of totals. Leave it out with --last-line "
              + (line - 1)
              + ", or load it with --last-line "
              + line
              + ".");
    }
  }

  private Row row(String[] fields, long start) {
    if (fields.length != layout.width()) {
      throw Cell.refuse(
          start,
          Math.min(fields.length, layout.width()) + 1,
          "The header has "
              + layout.width()
              + " fields, and this row "
              + fields.length
              + ". Give each column a field, and quote those that hold the delimiter. --header-line and --last-line leave out text around the table.");
    }
    List<Cell> cells = new ArrayList<>(fields.length);
    long line = start;
    for (int i = 0; i < fields.length; i++) {
      String field = fields[i];
      String name = i < names.size() ? names.get(i) : "";
      if (!name.isEmpty()) {
        cells.add(new Cell(name, value(field, line), Cell.Kind.FIELD, line, i + 1));
      } else if (isFilled(field) && (!options.ignoreExtraColumns || i >= names.size())) {
        throw Cell.refuse(
            line,
            i + 1,
            i < names.size()
                ? "The header has no name for this value. Name its column, leave it out with --ignore-extra-columns, or choose the header with --header-line."
                : "The row has more fields than the header. Quote those that hold the delimiter, or settle the layout with --delimiter or --header-line.");
      }
      if (field != null && (field.indexOf('\n') >= 0 || field.indexOf('\r') >= 0)) {
        line += LINE_BREAK.matcher(field).results().count();
      }
    }
    return new Row(start, cells);
  }

  private @Nullable String value(@Nullable String field, long line) {
    if (field == null || options.nulls.contains(field)) {
      return null;
    }
    String restored = Formulas.restore(field);
    if (options.exported) {
      return restored;
    } else if (restored.length() < field.length()) {
      notes.add(
          "formula",
          () ->
              "Line "
                  + line
                  + " has a ' before a formula, which is kept. If 'tidemark sql' wrote the file, --exported removes it.");
    }
    return field;
  }
}
