package io.tidemark.sql.http;

import io.javalin.http.Context;
import io.tidemark.processor.work.Workspace;
import io.tidemark.sql.session.Request;
import java.io.IOException;

/** {@code POST /v1/sql}. */
record SqlRoute(Backend backend) implements Exchange.Route {
  @Override
  public void serve(Context context, Exchange exchange) throws IOException {
    Fields fields = Fields.ofQuery(context.queryString());
    try (Workspace workspace = backend.database().workspace()) {
      String sql;
      try (Spool sent = exchange.spool()) {
        sql =
            new SqlBody(context, exchange.limits(), workspace.reserve("the request's text"))
                .read(sent, fields);
        if (backend.forwarder().isNeeded()
            && backend.gateway().needsWriter(sql)
            && backend.forwarder().forward(context, exchange, sent, fields.timeout)) {
          return;
        }
      }
      Request request =
          new Request(
              sql,
              fields.parameters,
              fields.schema,
              fields.requestId,
              Forwarder.timeLeft(context, fields.timeout),
              Guard.role(context));
      backend.gateway().run(request, exchange.reply(fields.int64), exchange.cancellation());
    }
  }
}
