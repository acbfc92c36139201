package io.tidemark.client;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A request that failed. Beside the server's own codes, a server that cannot be reached is
 * UNAVAILABLE (nothing was sent), and a connection that breaks is COMMIT_UNKNOWN.
 */
public final class SqlException extends RuntimeException {
  /** A place in the SQL text. Both numbers count from 1, the column in code points. */
  public record Position(int line, int column) {}

  private static final long serialVersionUID = 1;

  private final String code;
  private final transient OptionalInt statement;
  private final transient @Nullable Position position;
  private final transient List<Result> finished;

  SqlException(
      String code,
      String message,
      OptionalInt statement,
      @Nullable Position position,
      List<Result> finished) {
    super(message);
    this.code = code;
    this.statement = statement;
    this.position = position;
    this.finished = finished;
  }

  static SqlException of(String code, String message, @Nullable Throwable cause) {
    SqlException error = new SqlException(code, message, OptionalInt.empty(), null, List.of());
    error.initCause(cause);
    return error;
  }

  /** A stable name, such as {@code OBJECT_NOT_FOUND}. */
  public String code() {
    return code;
  }

  /** Which statement of the request failed, counting from 1. */
  public OptionalInt statement() {
    return statement;
  }

  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }

  /** The results of the statements before the failure; empty for a streamed reply. */
  public List<Result> finished() {
    return finished;
  }

  /** Whether the same request, with the same request id, may succeed later. */
  public boolean isRetriable() {
    return switch (code) {
      case "UNAVAILABLE", "TIMEOUT", "COMMIT_UNKNOWN", "STREAM_PAUSED" -> true;
      default -> false;
    };
  }
}
