package io.tidemark.connect.sink;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.connect.sink.Change.Kind;
import java.time.DateTimeException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;

/** Reads what records ask for. One that makes no sense is a {@link DataException}. */
final class Changes {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** The key of a keyless Tidemark table's topic. No column can be declared under that name. */
  private static final String ROW_ID = "__row_id";

  private static final String COPIED_ROW_ID = "source_row_id";

  private final SinkSettings settings;
  private final Placeholder placeholder;

  Changes(SinkSettings settings) {
    this.settings = settings;
    placeholder = new Placeholder(settings.placeholder());
  }

  /** Empty for a record that asks for nothing. */
  Optional<Change> of(SinkRecord record) {
    Datum key = parsed(new Datum(record.keySchema(), record.key()));
    if (record.value() == null) {
      return settings.tombstonesDelete()
          ? Optional.of(change(Kind.DELETE, key, Datum.NULL))
          : Optional.empty();
    }
    Datum value = parsed(new Datum(record.valueSchema(), record.value()));
    if (!value.hasFields()) {
      throw new DataException(
          "The record's value is not a struct or a JSON object, so it names no columns."
              + " Check value.converter.");
    }
    Map<String, Datum> fields = value.fields();
    return isEnvelope(fields) ? unwrap(key, fields) : Optional.of(change(Kind.UPSERT, key, value));
  }

  /** A row may well have columns of these names, but hardly one with fields under 'source'. */
  private static boolean isEnvelope(Map<String, Datum> fields) {
    return field(fields, "op").value() instanceof String op
        && field(fields, "source").hasFields()
        && (fields.containsKey("after")
            || fields.containsKey("before")
            || op.equals("t")
            || op.equals("m"));
  }

  private Optional<Change> unwrap(Datum key, Map<String, Datum> envelope) {
    String op = String.valueOf(field(envelope, "op").value());
    return switch (op) {
      case "c", "r", "u" -> {
        Datum after = parsed(field(envelope, "after"));
        if (!after.hasFields()) {
          throw new DataException("The envelope's op is '" + op + "', but 'after' holds no row.");
        }
        yield Optional.of(change(Kind.UPSERT, key, after));
      }
      case "d" -> Optional.of(change(Kind.DELETE, key, parsed(field(envelope, "before"))));
      case "t" -> Optional.of(change(Kind.TRUNCATE, Datum.NULL, Datum.NULL));
      case "m" -> Optional.empty();
      default ->
          throw new DataException("The envelope's op is '" + op + "'. Use c, r, u, d, t or m.");
    };
  }

  private Change change(Kind kind, Datum key, Datum row) {
    Map<String, Cell> keyCells = cells(key);
    Cell rowId = keyCells.remove(ROW_ID);
    if (rowId != null) {
      keyCells.put(COPIED_ROW_ID, rowId);
    }
    Cell bareKey = key.value() == null || key.hasFields() ? null : cell("key", key);
    return new Change(kind, keyCells, bareKey, cells(row));
  }

  private Map<String, Cell> cells(Datum datum) {
    Map<String, Cell> cells = new LinkedHashMap<>();
    datum.fields().forEach((name, field) -> cells.put(name, cell(name, typed(name, field))));
    return cells;
  }

  private Datum typed(String name, Datum field) {
    return field.schema() != null
        ? field
        : new Datum(settings.fieldTypes().get(name.toLowerCase(Locale.ROOT)), field.value());
  }

  private Cell cell(String name, Datum datum) {
    try {
      Object value = JsonValues.of(datum);
      Schema schema = datum.schema();
      return new Cell(
          value,
          schema == null ? SqlTypes.guess(value) : SqlTypes.of(schema),
          placeholder.matches(value));
    } catch (DataException | DateTimeException | ArithmeticException | IllegalArgumentException e) {
      throw new DataException("Field '" + name + "' is not of its type: " + e.getMessage(), e);
    }
  }

  /** Text that holds a JSON object, as from the StringConverter, is read with every digit. */
  private static Datum parsed(Datum datum) {
    if (!(datum.value() instanceof String text) || !text.stripLeading().startsWith("{")) {
      return datum;
    }
    try {
      return new Datum(null, JSON.readValue(text, Map.class));
    } catch (JsonProcessingException plainText) {
      return datum;
    }
  }

  private static Datum field(Map<String, Datum> fields, String name) {
    return fields.getOrDefault(name, Datum.NULL);
  }
}
