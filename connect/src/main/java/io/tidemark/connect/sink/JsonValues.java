package io.tidemark.connect.sink;

import io.tidemark.connect.plugin.Buffers;
import io.tidemark.schemas.avro.LogicalNames;
import io.tidemark.schemas.avro.LogicalValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Spells Connect's values, logical types included, as the HTTP API reads them. */
final class JsonValues {
  /** Far beyond any column's, and short of what takes long to write out. */
  private static final int LARGEST_SCALE = 1 << 14;

  private JsonValues() {}

  static @Nullable Object of(Datum datum) {
    Object value = datum.value();
    Schema schema = datum.schema();
    String name = schema == null ? "" : String.valueOf(schema.name());
    if (value == null) {
      return null;
    } else if (value instanceof BigDecimal number) {
      return schema == null ? number : plain(number);
    } else if (value instanceof java.util.Date time) {
      return time(name, time.toInstant());
    } else if (value instanceof Number number) {
      return number(name, number);
    } else if (schema != null && name.equals(Decimal.LOGICAL_NAME)) {
      return plain(Decimal.toLogical(schema, bytes(value)));
    } else if (datum.hasFields()) {
      return name.equals(LogicalNames.VARIABLE_DECIMAL) ? decimal(datum.fields()) : object(datum);
    } else if (value instanceof List<?> items) {
      List<@Nullable Object> array = new ArrayList<>();
      items.forEach(item -> array.add(of(datum.item(item))));
      return array;
    } else if (value instanceof String text) {
      return LogicalValues.ofText(name, text);
    }
    return value instanceof ByteBuffer ? bytes(value) : value;
  }

  private static Map<String, @Nullable Object> object(Datum datum) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    datum.fields().forEach((name, field) -> object.put(name, of(field)));
    return object;
  }

  private static String time(String name, Instant time) {
    return switch (name) {
      case Date.LOGICAL_NAME ->
          LocalDate.EPOCH.plusDays(ChronoUnit.DAYS.between(Instant.EPOCH, time)).toString();
      case Time.LOGICAL_NAME -> timeOfDay(Duration.between(Instant.EPOCH, time));
      default -> time.toString();
    };
  }

  private static Object number(String name, Number number) {
    long count = number.longValue();
    return switch (name) {
      case LogicalNames.DATE -> LocalDate.ofEpochDay(count).toString();
      case LogicalNames.MILLI_TIMESTAMP -> Instant.ofEpochMilli(count).toString();
      case LogicalNames.MICRO_TIMESTAMP -> Instant.EPOCH.plus(count, ChronoUnit.MICROS).toString();
      case LogicalNames.NANO_TIMESTAMP -> Instant.EPOCH.plusNanos(count).toString();
      case LogicalNames.MILLI_TIME -> timeOfDay(Duration.ofMillis(count));
      case LogicalNames.MICRO_TIME -> timeOfDay(Duration.of(count, ChronoUnit.MICROS));
      case LogicalNames.NANO_TIME -> timeOfDay(Duration.ofNanos(count));
      default -> number;
    };
  }

  /** Some databases have times that are negative, or of more than 24 hours. */
  private static String timeOfDay(Duration time) {
    Duration size = time.abs();
    return String.format(
            Locale.ROOT,
            "%s%02d:%02d:%02d.%09d",
            time.isNegative() ? "-" : "",
            size.toHours(),
            size.toMinutesPart(),
            size.toSecondsPart(),
            size.toNanosPart())
        .replaceFirst("\\.?0{0,9}$", "");
  }

  private static String decimal(Map<String, Datum> fields) {
    Object unscaled = fields.getOrDefault("value", Datum.NULL).value();
    if (unscaled == null
        || !(fields.getOrDefault("scale", Datum.NULL).value() instanceof Number scale)) {
      throw new DataException("A decimal of variable scale needs 'scale' and 'value'.");
    }
    return plain(new BigDecimal(new BigInteger(bytes(unscaled)), scale.intValue()));
  }

  private static String plain(BigDecimal number) {
    return Math.abs((long) number.scale()) > LARGEST_SCALE
        ? number.toString()
        : number.toPlainString();
  }

  /** JSON without a schema has bytes in base64. */
  private static byte[] bytes(Object value) {
    if (value instanceof ByteBuffer buffer) {
      return Buffers.bytes(buffer);
    }
    return value instanceof byte[] bytes ? bytes : Base64.getDecoder().decode(value.toString());
  }
}
