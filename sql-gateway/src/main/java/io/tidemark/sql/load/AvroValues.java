package io.tidemark.sql.load;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.type.Bytes;
import io.tidemark.schemas.type.Casts;
import io.tidemark.schemas.type.DataType;
import io.tidemark.schemas.type.Values;
import io.tidemark.sql.function.JsonText;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one record's values. Every length is charged to the record before anything is allocated,
 * so that a damaged one cannot fill the heap.
 */
final class AvroValues {
  private static final int DEEPEST = 200;
  private static final int LONGEST_DECIMAL = 128;

  private final Decoder in;
  private long length;

  AvroValues(Decoder in) {
    this.in = in;
  }

  /** A field's value. Records, maps and arrays become JSON. */
  @Nullable Object read(Schema declared) throws IOException {
    Schema schema = branch(declared);
    return switch (schema.getType()) {
      case RECORD, MAP, ARRAY -> JsonText.write(out -> write(schema, out, 0));
      default -> scalar(schema);
    };
  }

  byte[] bytes() throws IOException {
    return fixed(in.readLong());
  }

  private Schema branch(Schema schema) throws IOException {
    return schema.isUnion() ? pick(schema.getTypes()) : schema;
  }

  private <T> T pick(List<T> choices) throws IOException {
    int index = in.readInt();
    if (index < 0 || index >= choices.size()) {
      throw new IOException("An index is out of range");
    }
    return choices.get(index);
  }

  private @Nullable Object scalar(Schema schema) throws IOException {
    return switch (schema.getType()) {
      case BOOLEAN -> in.readBoolean();
      case INT, LONG -> integer(schema, in.readLong());
      case FLOAT -> in.readFloat();
      case DOUBLE -> in.readDouble();
      case STRING -> string();
      case ENUM -> pick(schema.getEnumSymbols());
      case BYTES -> binary(schema, bytes());
      case FIXED -> binary(schema, fixed(schema.getFixedSize()));
      default -> null;
    };
  }

  private void write(Schema schema, JsonGenerator out, int depth) throws IOException {
    charge(depth > DEEPEST ? BadRow.LONGEST : 1);
    switch (schema.getType()) {
      case RECORD -> {
        out.writeStartObject();
        for (Schema.Field field : schema.getFields()) {
          charge(field.name().length());
          out.writeFieldName(field.name());
          write(branch(field.schema()), out, depth + 1);
        }
        out.writeEndObject();
      }
      case MAP -> {
        out.writeStartObject();
        for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
          out.writeFieldName(string());
          write(branch(schema.getValueType()), out, depth + 1);
        }
        out.writeEndObject();
      }
      case ARRAY -> {
        out.writeStartArray();
        for (long left = in.readArrayStart();
            left > 0;
            left = left > 1 ? left - 1 : in.arrayNext()) {
          write(branch(schema.getElementType()), out, depth + 1);
        }
        out.writeEndArray();
      }
      default -> writeScalar(scalar(schema), out);
    }
  }

  private void writeScalar(@Nullable Object value, JsonGenerator out) throws IOException {
    charge(value instanceof String || value == null ? 0 : Values.text(value).length());
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      out.writeNumber(Values.text(number));
    } else {
      Values.writeJson(out, DataType.STRING, value);
    }
  }

  private static Object integer(Schema schema, long number) {
    String logical = Objects.requireNonNullElse(schema.getProp("logicalType"), "");
    try {
      return switch (logical) {
        case "date" -> LocalDate.ofEpochDay(number);
        case "timestamp-millis", "local-timestamp-millis" -> time(number, ChronoUnit.MILLIS);
        case "timestamp-micros", "local-timestamp-micros" -> time(number, ChronoUnit.MICROS);
        case "timestamp-nanos", "local-timestamp-nanos" -> time(number, ChronoUnit.NANOS);
        case "time-millis" -> timeOfDay(number, ChronoUnit.MILLIS);
        case "time-micros" -> timeOfDay(number, ChronoUnit.MICROS);
        default -> number;
      };
    } catch (DateTimeException | ArithmeticException outOfRange) {
      throw ErrorCode.INVALID_VALUE.error(
          number + " is not a valid " + logical + ". Check its unit.");
    }
  }

  private static LocalDateTime time(long number, ChronoUnit unit) {
    return LocalDateTime.ofInstant(Instant.EPOCH.plus(number, unit), ZoneOffset.UTC);
  }

  private static String timeOfDay(long number, ChronoUnit unit) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(
        LocalTime.ofNanoOfDay(Math.multiplyExact(number, unit.getDuration().toNanos())));
  }

  private static Object binary(Schema schema, byte[] bytes) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      if (bytes.length > LONGEST_DECIMAL || decimal.getScale() > LONGEST_DECIMAL) {
        throw ErrorCode.INVALID_VALUE.error("The decimal has too many digits. Use at most 38.");
      }
      return new BigDecimal(new BigInteger(bytes), decimal.getScale());
    } else if (LogicalTypes.uuid().equals(schema.getLogicalType())
        && bytes.length == 2 * Long.BYTES) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return new UUID(halves.getLong(), halves.getLong()).toString();
    }
    return new Bytes(bytes);
  }

  private String string() throws IOException {
    return (String) Casts.convert(new Bytes(bytes()), DataType.STRING);
  }

  private byte[] fixed(long size) throws IOException {
    if (size < 0) {
      throw new IOException("A length is negative");
    }
    charge(size);
    byte[] bytes = new byte[(int) size];
    in.readFixed(bytes);
    return bytes;
  }

  private void charge(long size) {
    length += Math.min(size, BadRow.LONGEST) + 1;
    if (length > BadRow.LONGEST) {
      throw BadRow.tooLong();
    }
  }
}
