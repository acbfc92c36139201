package io.tidemark.sql.session;

import io.tidemark.processor.node.Database;
import io.tidemark.schemas.error.ErrorCode;

/** Runs SQL on a database. Safe to call from any thread. */
public final class Gateway {
  /** The stack that a calling thread needs for the most deeply nested statement. */
  public static final long STACK_BYTES = 16L << 20;

  private final Database database;

  public Gateway(Database database) {
    this.database = database;
  }

  /** Loads the parser and the planner, so that the first statement is not slow. */
  public static void warmUp() {}

  /** Runs the statements on the calling thread. Failures go to the reply, and are not thrown. */
  public void run(Request request, Reply reply, Cancellation cancellation) {
    reply.error(ErrorCode.NOT_SUPPORTED.error(database.problem().orElse("No statement runs.")), 1);
  }

  /** Runs the load on the calling thread, and replies as to one INSERT. */
  public void load(Load load, Reply reply, Cancellation cancellation) {
    reply.error(ErrorCode.NOT_SUPPORTED.error("No load runs."), 1);
  }
}
