package io.tidemark.sql.statement;

import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.error.Position;
import io.tidemark.schemas.error.TidemarkException;
import java.util.function.Supplier;

/** Places errors at the part of a statement that is at fault. */
final class Errors {
  private Errors() {}

  static <T> T at(Position position, Supplier<T> work) {
    try {
      return work.get();
    } catch (TidemarkException e) {
      throw e.at(position);
    }
  }

  static void runAt(Position position, Runnable work) {
    try {
      work.run();
    } catch (TidemarkException e) {
      throw e.at(position);
    }
  }

  static TidemarkException invalid(Position position, String message) {
    return ErrorCode.INVALID_STATEMENT.error(message).at(position);
  }

  /** Such as "1 column" and "2 columns". */
  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
