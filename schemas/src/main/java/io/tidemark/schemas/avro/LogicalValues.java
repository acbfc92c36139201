package io.tidemark.schemas.avro;

import io.tidemark.schemas.error.ErrorCode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;

/** What numbers and bytes mean under the logical types of Avro, Kafka Connect and Debezium. */
public final class LogicalValues {
  public static final String CONNECT_DECIMAL = "org.apache.kafka.connect.data.Decimal";

  private static final int LONGEST_DECIMAL = 128;

  private LogicalValues() {}

  /** A date, a timestamp, a time of day as text, or under any other name the number itself. */
  public static Object ofInteger(String logicalType, long number) {
    try {
      return switch (logicalType) {
        case "date", "org.apache.kafka.connect.data.Date", LogicalNames.DATE ->
            LocalDate.ofEpochDay(number);
        case "timestamp-millis",
            "local-timestamp-millis",
            "org.apache.kafka.connect.data.Timestamp",
            LogicalNames.MILLI_TIMESTAMP ->
            time(number, ChronoUnit.MILLIS);
        case "timestamp-micros", "local-timestamp-micros", LogicalNames.MICRO_TIMESTAMP ->
            time(number, ChronoUnit.MICROS);
        case "timestamp-nanos", "local-timestamp-nanos", LogicalNames.NANO_TIMESTAMP ->
            time(number, ChronoUnit.NANOS);
        case "time-millis", "org.apache.kafka.connect.data.Time", LogicalNames.MILLI_TIME ->
            timeOfDay(number, ChronoUnit.MILLIS);
        case "time-micros", LogicalNames.MICRO_TIME -> timeOfDay(number, ChronoUnit.MICROS);
        case LogicalNames.NANO_TIME -> timeOfDay(number, ChronoUnit.NANOS);
        default -> number;
      };
    } catch (DateTimeException | ArithmeticException outOfRange) {
      throw ErrorCode.INVALID_VALUE.error(
          number + " is not a valid " + logicalType + ". Check its unit.");
    }
  }

  /** The text, less the zone that Debezium puts after a date. */
  public static String ofText(String logicalType, String text) {
    return logicalType.equals(LogicalNames.ISO_DATE) ? text.replaceFirst("Z$", "") : text;
  }

  /** A decimal from its unscaled value in two's complement. */
  public static BigDecimal decimal(byte[] unscaled, long scale) {
    if (unscaled.length == 0
        || unscaled.length > LONGEST_DECIMAL
        || scale > LONGEST_DECIMAL
        || scale < -LONGEST_DECIMAL) {
      throw ErrorCode.INVALID_VALUE.error("The decimal has no digits, or too many. Use 1 to 38.");
    }
    return new BigDecimal(new BigInteger(unscaled), (int) scale);
  }

  private static LocalDateTime time(long number, ChronoUnit unit) {
    return LocalDateTime.ofInstant(Instant.EPOCH.plus(number, unit), ZoneOffset.UTC);
  }

  private static String timeOfDay(long number, ChronoUnit unit) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(
        LocalTime.ofNanoOfDay(Math.multiplyExact(number, unit.getDuration().toNanos())));
  }
}
