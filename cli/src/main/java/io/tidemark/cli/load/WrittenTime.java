package io.tidemark.cli.load;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date as people write it, before it is known which of its three parts is which.
 *
 * @param order the order, where the spelling itself gives it
 * @param time null for a date alone
 */
record WrittenTime(
    String first,
    String second,
    String third,
    @Nullable DateOrder order,
    boolean dotted,
    @Nullable LocalTime time,
    ZoneOffset offset) {
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?";
  private static final String YEAR = "(\\d{4}|\\d\\d)";
  private static final String DAY = "(\\d\\d?)(?:st|nd|rd|th)?";
  private static final Pattern DIGITS =
      pattern("(\\d{4}|\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4}|\\d\\d?)\\.?");
  private static final Pattern YEAR_FIRST = pattern("(\\d{4})[-/ ]([a-z]{3,9})[-/ ](\\d\\d?)");
  private static final Pattern EASTERN = pattern("(\\d{4})[年년] ?(\\d\\d?)[月월] ?(\\d\\d?)[日일]");
  private static final Pattern DAY_FIRST =
      pattern(WEEKDAY + DAY + "\\.?(?: of |[-/ ])?([a-z]{3,9})\\.?,?[-/ ]?" + YEAR);
  private static final Pattern MONTH_FIRST =
      pattern(WEEKDAY + "([a-z]{3,9})\\.?[-/ ]" + DAY + "(?:, ?|[-/ ])" + YEAR);
  private static final Pattern TIME =
      pattern(
          "(?:t|,?\\h+(?:at )?)(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?(?:\\h?([ap])\\.?m\\.?)?"
              + " ?(?:z|(?:utc|gmt)?([+-]\\d\\d(?::?\\d\\d)?)?)");

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }

  /** Null if the text does not have the form of a date. */
  static @Nullable WrittenTime parse(String text) {
    Matcher date = DIGITS.matcher(text);
    if (date.lookingAt()) {
      DateOrder order = date.group(1).length() == 4 ? DateOrder.YMD : null;
      return of(date.group(1), date.group(3), date.group(4), order, text, date.end());
    } else if (date.usePattern(EASTERN).lookingAt()) {
      return of(date.group(1), date.group(2), date.group(3), DateOrder.YMD, text, date.end());
    } else if (date.usePattern(YEAR_FIRST).lookingAt()) {
      return named(date.group(3), date.group(2), date.group(1), text, date.end());
    } else if (date.usePattern(DAY_FIRST).lookingAt()) {
      return named(date.group(1), date.group(2), date.group(3), text, date.end());
    } else if (date.usePattern(MONTH_FIRST).lookingAt()) {
      return named(date.group(2), date.group(1), date.group(3), text, date.end());
    }
    return null;
  }

  private static @Nullable WrittenTime named(
      String day, String name, String year, String text, int end) {
    return Arrays.stream(Month.values())
        .filter(month -> month.name().startsWith(name.toUpperCase(Locale.ROOT)))
        .findFirst()
        .map(month -> of(day, Integer.toString(month.getValue()), year, DateOrder.DMY, text, end))
        .orElse(null);
  }

  private static @Nullable WrittenTime of(
      String first, String second, String third, @Nullable DateOrder order, String text, int end) {
    boolean dotted = text.startsWith(".", first.length());
    if (end == text.length()) {
      return new WrittenTime(first, second, third, order, dotted, null, ZoneOffset.UTC);
    }
    Matcher clock = TIME.matcher(text).region(end, text.length());
    if (!clock.matches()) {
      return null;
    }
    int hour = Integer.parseInt(clock.group(1));
    if (clock.group(5) != null) {
      if (hour < 1 || hour > 12) {
        return null;
      }
      hour = hour % 12 + (clock.group(5).equalsIgnoreCase("p") ? 12 : 0);
    }
    String nanos = Objects.requireNonNullElse(clock.group(4), "") + "000000000";
    try {
      LocalTime time =
          LocalTime.of(
              hour,
              Integer.parseInt(clock.group(2)),
              Integer.parseInt(Objects.requireNonNullElse(clock.group(3), "0")),
              Integer.parseInt(nanos, 0, 9, 10));
      ZoneOffset offset = clock.group(6) == null ? ZoneOffset.UTC : ZoneOffset.of(clock.group(6));
      return new WrittenTime(first, second, third, order, dotted, time, offset);
    } catch (DateTimeException impossible) {
      return null;
    }
  }

  boolean lacksCentury() {
    return first.length() < 4 && third.length() < 4;
  }

  /**
   * The day, or null if the calendar has none.
   *
   * @param assumed the order, unless the spelling has its own
   * @param yearsFrom the earliest year that two digits can mean
   */
  @Nullable LocalDate date(DateOrder assumed, int yearsFrom) {
    return switch (order == null ? assumed : order) {
      case DMY -> date(third, second, first, yearsFrom);
      case MDY -> date(third, first, second, yearsFrom);
      case YMD -> date(first, second, third, yearsFrom);
    };
  }

  private static @Nullable LocalDate date(String years, String months, String days, int from) {
    int year = Integer.parseInt(years);
    int month = Integer.parseInt(months);
    int day = Integer.parseInt(days);
    year = years.length() == 2 ? from + Math.floorMod(year - from, 100) : year;
    boolean exists =
        years.length() > 1
            && days.length() < 3
            && year > 0
            && month >= 1
            && month <= 12
            && YearMonth.of(year, month).isValidDay(day);
    return exists ? LocalDate.of(year, month, day) : null;
  }

  /** The time on that day, in UTC. */
  LocalDateTime on(LocalDate date) {
    return date.atTime(time == null ? LocalTime.MIDNIGHT : time)
        .minusSeconds(offset.getTotalSeconds());
  }
}
