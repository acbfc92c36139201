package io.tidemark.cli.load;

import io.tidemark.schemas.type.DataType;
import io.tidemark.schemas.type.Values;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a type that holds every value of a column as it was written. STRING always does. */
final class Inference {
  private enum Family {
    BOOLEAN,
    NUMBER,
    TIME,
    NESTED,
    TEXT
  }

  /** One is enough for STRING. A few more show whether that is worth a remark. */
  private static final int FEW_MISFITS = 3;

  private static final int SHORT_PRECISION = 18;
  private static final int DOUBLE_DIGITS = 15;

  /** More likely a telephone number, a product code or a footnote than a quantity. */
  private static final Pattern CODE =
      Pattern.compile("\\+[\\d\\h]{7,}|\\d+[eE]\\d+|\\(\\d\\)|\\d+-");

  /** An IP address or a telephone number, if every value of the column is as long. */
  private static final Pattern TRIPLES = Pattern.compile("\\d{3}([. ]\\d{3}){2,}");

  private static final Pattern VERSION = Pattern.compile("\\d\\d?\\.\\d\\d?\\.\\d\\d?");

  private final String name;
  private final ReadOptions options;
  private final Spelling spelling;
  private @Nullable Family family;
  private @Nullable Cell misfit;
  private long fitting;
  private int misfits;
  private boolean nested;
  private boolean timeOfDay;
  private boolean floating;
  private boolean finite;
  private boolean notFinite;
  private boolean beyondDouble;
  private boolean beyondLong;
  private boolean json;
  private int triplesLength;
  private long wholeDigits = 1;
  private long scale;

  Inference(String name, ReadOptions options) {
    this.name = name;
    this.options = options;
    this.spelling = new Spelling(options);
  }

  void see(Cell cell) {
    nested |= cell.kind() == Cell.Kind.NESTED;
    if (cell.text() == null || misfits > FEW_MISFITS) {
      return;
    }
    String text = Spelling.bare(cell.text());
    if (Spelling.isMissing(text)) {
      return;
    }
    Family found = family(cell, text);
    if (found != Family.TEXT && (family == null || found == family)) {
      family = found;
      fitting++;
    } else {
      misfit = misfit == null ? cell : misfit;
      misfits++;
    }
  }

  Field field(Notes notes) {
    if (misfit != null && !nested && fitting >= misfits) {
      notes.add(
          "Column '"
              + name
              + "' is STRING, because line "
              + misfit.line()
              + " has "
              + misfit.quoted()
              + ".");
    }
    return new Field(name, type(), spelling, options, notes);
  }

  private DataType type() {
    if (nested) {
      return DataType.JSON;
    } else if (family == null || misfit != null) {
      return DataType.STRING;
    }
    return switch (family) {
      case BOOLEAN -> DataType.BOOLEAN;
      case TIME -> timeOfDay ? DataType.TIMESTAMP : DataType.DATE;
      case NUMBER -> triplesLength > 0 || !(finite || json) ? DataType.STRING : numberType();
      case NESTED, TEXT -> DataType.STRING;
    };
  }

  private Family family(Cell cell, String text) {
    return switch (cell.kind()) {
      case NESTED -> Family.NESTED;
      case BOOLEAN -> Family.BOOLEAN;
      case NUMBER -> isNumber(cell, text) ? Family.NUMBER : Family.TEXT;
      case STRING -> isTime(cell, text) ? Family.TIME : Family.TEXT;
      case FIELD -> {
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
          yield Family.BOOLEAN;
        } else if (family != Family.TIME && isNumber(cell, text)) {
          yield Family.NUMBER;
        }
        yield isTime(cell, text) ? Family.TIME : Family.TEXT;
      }
    };
  }

  private boolean isTime(Cell cell, String text) {
    WrittenTime written = WrittenTime.parse(text);
    if (written == null || (text.length() < 8 && VERSION.matcher(text).matches())) {
      return false;
    }
    timeOfDay |= written.time() != null;
    return spelling.date(cell, written) != null;
  }

  private boolean isNumber(Cell cell, String text) {
    json |= cell.kind() == Cell.Kind.NUMBER;
    if (Spelling.isNotFinite(text)) {
      notFinite = true;
      return !beyondDouble;
    }
    finite = true;
    String number = spelling.number(cell, text);
    if (number == null || Field.hasLeadingZero(number)) {
      return false;
    }
    boolean exponent = number.indexOf('e') >= 0 || number.indexOf('E') >= 0;
    boolean plain = !exponent && number.equals(text);
    if (!plain && !json && CODE.matcher(text).matches()) {
      return false;
    }
    boolean triples =
        !plain
            && (triplesLength == 0 || triplesLength == text.length())
            && TRIPLES.matcher(text).matches();
    triplesLength = triples ? text.length() : -1;
    floating |= exponent;
    return measure(number);
  }

  /** Returns whether some numeric type still holds every number so far. */
  private boolean measure(String number) {
    BigDecimal value;
    try {
      value = new BigDecimal(number);
    } catch (NumberFormatException exponentBeyondInt) {
      return false;
    }
    long whole = (long) value.precision() - value.scale();
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, value.scale());
    if (value.precision() > DOUBLE_DIGITS || Math.abs(whole) > DOUBLE_DIGITS) {

      double near = value.doubleValue();
      beyondDouble |=
          !Double.isFinite(near) || new BigDecimal(Values.text(near)).compareTo(value) != 0;
    }
    beyondLong |= whole > SHORT_PRECISION && value.unscaledValue().bitLength() >= Long.SIZE;
    return !numberType().equals(DataType.STRING);
  }

  private DataType numberType() {
    long precision = wholeDigits + scale;
    if ((floating || notFinite) && !beyondDouble) {
      return DataType.DOUBLE;
    } else if (notFinite || precision > DataType.MAX_PRECISION) {
      return DataType.STRING;
    } else if (scale == 0 && !floating && (!beyondLong || !json)) {
      return beyondLong ? DataType.STRING : DataType.BIGINT;
    }
    // Room for larger values in later loads.
    return DataType.decimal(
        precision + 3 <= SHORT_PRECISION ? SHORT_PRECISION : DataType.MAX_PRECISION, (int) scale);
  }
}
