package io.tidemark.sql.load;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.tidemark.processor.catalog.Column;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.merge.Absent;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.error.TidemarkException;
import io.tidemark.schemas.type.Casts;
import io.tidemark.schemas.type.JsonText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One upsert, delete or truncation, with its place in the log that it comes from. */
public final class ChangeLine {
  /** What the line does. */
  public enum Op {
    UPSERT,
    DELETE,
    TRUNCATE
  }

  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
  private static final int LONGEST_SOURCE = 512;

  /** A table keeps a source's offsets in one record of the catalog. */
  private static final int LAST_PARTITION = 32_767;

  private @Nullable Op op;
  private String source = "";
  private int partition;
  private long offset = -1;

  /** Values are kept as text, in which a number has every digit. */
  private final Map<String, @Nullable String> row = new LinkedHashMap<>();

  private final Map<String, @Nullable String> key = new LinkedHashMap<>();
  private @Nullable String bareKey;
  private final List<String> unchanged = new ArrayList<>();

  private ChangeLine() {}

  /** A line that is malformed is INVALID_VALUE. */
  public static ChangeLine parse(byte[] line) {
    ChangeLine change = new ChangeLine();
    try (JsonParser in = JSON.createParser(line)) {
      expect(in.nextToken() == JsonToken.START_OBJECT, "Write one JSON object a line.");
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        if (in.nextToken() != JsonToken.VALUE_NULL) {
          change.read(name, in);
        }
      }
      expect(in.nextToken() == null, "Write one JSON object a line.");
    } catch (IOException e) {
      String reason = e instanceof JsonProcessingException json ? json.getOriginalMessage() : "";
      throw invalid(
          "The JSON is malformed: "
              + reason.replaceFirst("(?s)(: | \\().*", "")
              + ". Write one valid object a line.");
    }
    expect(
        change.op != null && !change.source.isEmpty() && change.offset >= 0,
        "A change needs the fields 'op', 'source' and 'offset'.");
    return change;
  }

  public Op op() {
    return Objects.requireNonNull(op);
  }

  public String source() {
    return source;
  }

  public int partition() {
    return partition;
  }

  public long offset() {
    return offset;
  }

  /** The values as {@code TableWriter} takes them. A delete has only its key and its version. */
  public Object[] row(NamedColumns columns) {
    Table table = columns.table();
    Object[] values = columns.emptyRow();
    row.forEach(
        (name, text) -> {
          // A source may gain a field before its table does, and a NULL in it loses nothing.
          int slot = text == null || op == Op.DELETE ? columns.find(name) : columns.require(name);
          if (slot >= 0 && (op != Op.DELETE || identifies(table, slot))) {
            columns.set(values, slot, text);
          }
        });
    fillKey(columns, values);
    for (String name : unchanged) {
      int slot = columns.find(name);
      if (slot >= 0 && values[slot] == Absent.OMITTED) {
        values[slot] = Absent.UNCHANGED;
      }
    }
    return values;
  }

  private static boolean identifies(Table table, int slot) {
    return table.keyPositions().contains(slot)
        || (table.hasVersionColumn() && table.versionPosition() == slot);
  }

  /** The key fills the key columns that the row leaves open. The rest of it is passed over. */
  private void fillKey(NamedColumns columns, Object[] values) {
    Table table = columns.table();
    if (!table.hasPrimaryKey()) {
      return;
    }
    List<Integer> open = new ArrayList<>(table.keyPositions());
    open.removeIf(slot -> values[slot] != null && values[slot] != Absent.OMITTED);
    for (int slot : open) {
      Column column = table.columns().get(slot);
      String text =
          key.entrySet().stream()
              .filter(part -> part.getValue() != null && columns.find(part.getKey()) == slot)
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(table.key().size() == 1 ? bareKey : null);
      if (text != null) {
        values[slot] = RowBuilder.spelled(column, text);
      }
    }
  }

  private void read(String name, JsonParser in) throws IOException {
    switch (name) {
      case "op" -> op = op(in.getText());
      case "source" -> {
        source = in.getText();
        expect(
            in.hasToken(JsonToken.VALUE_STRING) && source.length() <= LONGEST_SOURCE,
            "'source' must be a string of at most " + LONGEST_SOURCE + " characters.");
      }
      case "partition" -> partition = (int) number(in, name, LAST_PARTITION);
      case "offset" -> offset = number(in, name, Long.MAX_VALUE - 1);
      case "row" -> readValues(in, row);
      case "key" -> {
        if (in.isExpectedStartObjectToken()) {
          readValues(in, key);
        } else {
          bareKey = text(in);
        }
      }
      case "unchanged" -> {
        boolean array = in.isExpectedStartArrayToken();
        while (array && in.nextToken() == JsonToken.VALUE_STRING) {
          unchanged.add(in.getText());
        }
        expect(in.hasToken(JsonToken.END_ARRAY), "'unchanged' must be an array of column names.");
      }
      default ->
          throw invalid(
              "A change has no field "
                  + Casts.quote(name)
                  + ". Use op, source, partition, offset, key, row and unchanged.");
    }
  }

  private static Op op(String name) {
    return switch (name) {
      case "upsert" -> Op.UPSERT;
      case "delete" -> Op.DELETE;
      case "truncate" -> Op.TRUNCATE;
      default ->
          throw invalid(
              "There is no op " + Casts.quote(name) + ". Use upsert, delete or truncate.");
    };
  }

  private static long number(JsonParser in, String name, long most) throws IOException {
    expect(
        in.hasToken(JsonToken.VALUE_NUMBER_INT)
            && in.getNumberType() != JsonParser.NumberType.BIG_INTEGER
            && in.getLongValue() >= 0
            && in.getLongValue() <= most,
        "'" + name + "' must be a whole number from 0 to " + most + ".");
    return in.getLongValue();
  }

  private static void readValues(JsonParser in, Map<String, @Nullable String> values)
      throws IOException {
    expect(in.isExpectedStartObjectToken(), "'row' must be an object of values by column.");
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      values.put(name, in.nextToken() == JsonToken.VALUE_NULL ? null : text(in));
    }
  }

  private static String text(JsonParser in) throws IOException {
    return in.currentToken().isStructStart() ? JsonText.compact(in) : in.getText();
  }

  private static void expect(boolean condition, String advice) {
    if (!condition) {
      throw invalid(advice);
    }
  }

  private static TidemarkException invalid(String message) {
    return ErrorCode.INVALID_VALUE.error(message);
  }
}
