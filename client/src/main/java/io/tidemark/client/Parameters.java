package io.tidemark.client;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Spells Java values as the API's JSON does. */
final class Parameters {
  private Parameters() {}

  static @Nullable Object json(@Nullable Object value) {
    if (value == null
        || value instanceof Boolean
        || value instanceof Number
        || value instanceof String
        || value instanceof byte[]) {
      return value;
    } else if (value instanceof LocalDate date) {
      return date.toString();
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    } else if (value instanceof Instant instant) {
      return json(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    }
    throw new IllegalArgumentException(
        "A " + value.getClass().getName() + " cannot be a parameter. Pass its text instead.");
  }
}
