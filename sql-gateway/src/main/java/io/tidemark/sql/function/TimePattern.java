package io.tidemark.sql.function;

import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.error.TidemarkException;
import io.tidemark.schemas.type.Casts;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pattern that writes and reads times. */
record TimePattern(String text, DateTimeFormatter formatter) {
  private static final int LONGEST = 1000;
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?is)yyyy|yy|month|mon|mm|dd|hh24|hh12|hh|mi|s{6}|sss|ss|ff3|ff6|(?<![a-z])[ap]m(?![a-z])|.");

  /** What Java cannot mean: its own {@code mm} is the minute, which never comes without an hour. */
  private static final Pattern MAXCOMPUTE_ONLY =
      Pattern.compile("(?i:mi|ff[36]|hh24|hh12)|YYYY|DD|[yd].?mm");

  private static final Pattern STRFTIME = Pattern.compile("%[A-Za-z]");

  /** Text that is no token stands for itself. */
  static TimePattern maxCompute(String pattern) {
    check(pattern);
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    boolean afterHour = false;
    for (Matcher tokens = TOKEN.matcher(pattern); tokens.find(); ) {
      String token = tokens.group().toLowerCase(Locale.ROOT);
      String java =
          switch (token) {
            case "yyyy" -> "uuuu";
            case "yy" -> "uu";
            case "month" -> "MMMM";
            case "mon" -> "MMM";
            case "mm" -> afterHour ? "mm" : "MM";
            case "hh", "hh24" -> "HH";
            case "hh12" -> "hh";
            case "mi" -> "mm";
            case "dd", "ss" -> token;
            case "ff3", "sss" -> "SSS";
            case "ff6", "ssssss" -> "SSSSSS";
            case "am", "pm" -> "a";
            default -> "";
          };
      if (java.isEmpty()) {
        builder.appendLiteral(tokens.group());
      } else {
        builder.appendPattern(java);
        afterHour = token.startsWith("hh");
      }
    }
    builder
        .parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
        .parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
    if (!pattern.toLowerCase(Locale.ROOT).contains("hh12")) {
      builder.parseDefaulting(ChronoField.HOUR_OF_DAY, 0);
    }
    builder.parseDefaulting(ChronoField.MINUTE_OF_HOUR, 0);
    return new TimePattern(
        pattern, builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT));
  }

  /** A pattern of {@link DateTimeFormatter}, unless it can only be MaxCompute's. */
  static TimePattern either(String pattern) {
    check(pattern);
    if (MAXCOMPUTE_ONLY.matcher(pattern).find()) {
      return maxCompute(pattern);
    }
    try {
      return new TimePattern(pattern, DateTimeFormatter.ofPattern(pattern, Locale.US));
    } catch (IllegalArgumentException malformed) {
      throw invalid(pattern);
    }
  }

  String format(LocalDateTime time) {
    return formatter.format(time.atZone(ZoneOffset.UTC));
  }

  LocalDateTime parse(String value) {
    try {
      return LocalDateTime.parse(value, formatter);
    } catch (DateTimeException mismatch) {
      throw ErrorCode.INVALID_VALUE.error(
          Casts.quote(value)
              + " is not a time in the pattern "
              + Casts.quote(text)
              + ". Check each field and its width, and that the pattern has a year.");
    }
  }

  private static void check(String pattern) {
    if (pattern.length() > LONGEST || STRFTIME.matcher(pattern).find()) {
      throw invalid(pattern);
    }
  }

  private static TidemarkException invalid(String pattern) {
    return ErrorCode.INVALID_VALUE.error(
        Casts.quote(pattern) + " is not a valid pattern. Use one such as 'yyyy-mm-dd hh:mi:ss'.");
  }
}
