package io.tidemark.sql.statement;

import io.tidemark.processor.work.Source;
import io.tidemark.processor.work.Workspace;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.type.DataType;
import io.tidemark.sql.syntax.Control;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The statements that are running, for SHOW QUERIES and KILL QUERY. Safe from any thread. */
public final class Activity {
  private final Map<String, Running> running = new ConcurrentHashMap<>();

  /** A statement that is listed until it is closed. */
  public final class Running implements AutoCloseable {
    private final String id = UUID.randomUUID().toString();
    private final long started = System.nanoTime();
    private final String schema;
    private final String text;
    private final Workspace workspace;

    private Running(String schema, String text, Workspace workspace) {
      this.schema = schema;
      this.text = text;
      this.workspace = workspace;
    }

    public String id() {
      return id;
    }

    private Object[] row() {
      return new Object[] {id, schema, (System.nanoTime() - started) / 1_000_000, text};
    }

    @Override
    public void close() {
      running.remove(id);
    }
  }

  /** Lists a statement, which KILL QUERY ends by cancelling the workspace. */
  public Running start(String schema, String text, Workspace workspace) {
    Running statement = new Running(schema, text, workspace);
    running.put(statement.id, statement);
    return statement;
  }

  public int size() {
    return running.size();
  }

  public void kill(Control.Kill statement, Context context) {
    String id = (String) context.required(statement.query(), DataType.STRING);
    Running found = running.get(id);
    if (found == null) {
      throw ErrorCode.OBJECT_NOT_FOUND
          .error("Query '" + id + "' is not running. SHOW QUERIES lists those that are.")
          .at(statement.query().position());
    }
    found.workspace.cancel(ErrorCode.CANCELLED.error("The statement was ended by KILL QUERY."));
  }

  /** Every statement but the one that asks, oldest first. */
  Rows show(Context context) {
    List<Object[]> rows =
        running.values().stream()
            .filter(statement -> !statement.workspace.equals(context.snapshot().workspace()))
            .sorted(Comparator.comparingLong(statement -> statement.started))
            .map(Running::row)
            .toList();
    return Rows.of(
        List.of("QueryId", "Schema", "ElapsedMs", "Statement"),
        List.of(DataType.STRING, DataType.STRING, DataType.BIGINT, DataType.STRING),
        Source.of(rows));
  }
}
