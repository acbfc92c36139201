package io.tidemark.cli.load;

import io.tidemark.cli.error.Refusal;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that settle what a file leaves open. One that is null is detected. */
public final class ReadOptions {
  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The file's encoding, such as windows-1251.")
  @Nullable Charset encoding;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What separates a CSV's fields: one character, or tab.")
  @Nullable String delimiter;

  @Option(names = "--header-line", paramLabel = "N", description = "The line of a CSV's header.")
  @Nullable Integer headerLine;

  @Option(
      names = "--last-line",
      paramLabel = "N",
      description = "The line where a CSV's last row starts.")
  @Nullable Long lastLine;

  @Option(
      names = "--decimal",
      paramLabel = "MARK",
      description = "point (1,234.5) or comma (1.234,5).")
  @Nullable DecimalMark decimal;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "dmy, mdy or ymd, for dates such as 03/04/2026.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--years-from",
      paramLabel = "YEAR",
      description = "The earliest year that two digits can mean, such as 1950.")
  @Nullable Integer yearsFrom;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A value that means NULL in every column. May be repeated.")
  List<String> nulls = List.of();

  @Option(
      names = "--ignore-extra-columns",
      description = "Leave out the file's columns that the table lacks.")
  boolean ignoreExtraColumns;

  @Option(
      names = "--lossy",
      description = "Let a column's type drop leading zeros, digits or a time of day.")
  boolean lossy;

  @Option(
      names = "--exported",
      description = "The file is from 'tidemark sql --format csv': read back its exact rows.")
  boolean exported;

  /** Refuses a number that is out of range. */
  public void check() {
    if ((headerLine != null && headerLine < 1) || (lastLine != null && lastLine < 1)) {
      throw new Refusal("--header-line and --last-line count from 1.");
    } else if (yearsFrom != null && (yearsFrom < 1000 || yearsFrom > 9900)) {
      throw new Refusal("--years-from must be a year of four digits, such as 1950.");
    }
  }
}
