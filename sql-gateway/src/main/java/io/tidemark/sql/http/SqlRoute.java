package io.tidemark.sql.http;

import io.javalin.http.Context;
import io.tidemark.processor.work.Limit;
import io.tidemark.processor.work.Reservation;
import io.tidemark.processor.work.Workspace;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.sql.session.Request;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.function.LongConsumer;

/** {@code POST /v1/sql}. */
record SqlRoute(Backend backend) implements Exchange.Route {
  /** The heap that a byte of body takes while it is being decoded, with its copies. */
  private static final int HEAP_PER_BYTE = 4;

  /** Claims this small are not made, so that KILL QUERY works when memory is all taken. */
  private static final long UNCLAIMED_BYTES = 256 << 10;

  @Override
  public void serve(Context context, Exchange exchange) throws IOException {
    Fields fields = Fields.ofQuery(context.queryString());
    boolean follower = backend.forwarder().isNeeded();
    try (Workspace workspace = backend.database().workspace();
        Spool sent = exchange.spool()) {
      Claim claim = new Claim(workspace.reserve("the request's text"));
      String sql =
          read(
              context,
              fields,
              exchange.limits(),
              claim,
              follower ? sent : OutputStream.nullOutputStream());
      claim.decoded();
      if (follower
          && backend.gateway().needsWriter(sql)
          && backend.forwarder().forward(context, exchange, sent, fields.timeout)) {
        return;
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

  private static String read(
      Context context, Fields fields, HttpLimits limits, Claim claim, OutputStream copy)
      throws IOException {
    boolean json = RequestBody.mediaType(context).equals(Json.MEDIA_TYPE);
    long slack = json ? 2 : 1;
    LongConsumer limit = size -> checkSize(size, slack * limits.sqlBytes(), limits);
    try (InputStream body =
        RequestBody.Encoding.of(context)
            .decode(RequestBody.copied(RequestBody.open(context, limit), copy))) {
      Reader text = utf8(RequestBody.metered(body, limit.andThen(claim::body)));
      if (json) {
        fields.readJson(text, claim::parameter);
      } else {
        StringWriter raw = new StringWriter();
        if (text.transferTo(raw) > 0) {
          fields.sql = raw.toString();
        }
      }
    } catch (CharacterCodingException e) {
      throw ErrorCode.INVALID_STATEMENT.error("The body is not valid UTF-8. Send it as UTF-8.", e);
    }
    String sql = fields.sql;
    if (sql == null) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "The request has no SQL. Send it as the body, or as the field 'sql' of a JSON body.");
    }
    if (3L * sql.length() > limits.sqlBytes()) {
      checkSize(sql.chars().mapToLong(SqlRoute::utf8Length).sum(), limits.sqlBytes(), limits);
    }
    return sql;
  }

  /** Refuses bad bytes, and passes over a byte order mark. */
  private static Reader utf8(InputStream bytes) throws IOException {
    PushbackReader text =
        new PushbackReader(new InputStreamReader(bytes, StandardCharsets.UTF_8.newDecoder()));
    int first = text.read();
    if (first >= 0 && first != '\uFEFF') {
      text.unread(first);
    }
    return text;
  }

  private static long utf8Length(int unit) {
    if (unit < 0x80) {
      return 1;
    }
    return unit < 0x800 || Character.isSurrogate((char) unit) ? 2 : 3;
  }

  private static void checkSize(long size, long most, HttpLimits limits) {
    if (size > most) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "The request is too large: its SQL text may have "
              + Limit.SQL_SIZE.cite(limits.sqlBytes())
              + ", and a JSON body twice that. Split it, or load rows with POST /v1/tables/{schema}/{table}/rows.");
    }
  }

  /** The working memory that the request holds, so that many large ones cannot fill the heap. */
  private static final class Claim {
    private final Reservation reservation;
    private long bodyBytes;
    private long parameterBytes;

    Claim(Reservation reservation) {
      this.reservation = reservation;
    }

    void body(long readSoFar) {
      bodyBytes = readSoFar;
      hold(HEAP_PER_BYTE * bodyBytes + parameterBytes);
    }

    void parameter(long bytes) {
      parameterBytes += bytes;
    }

    /** The copies are garbage now, and the statements need the room. */
    void decoded() {
      hold(bodyBytes + parameterBytes);
    }

    private void hold(long bytes) {
      long more = Math.max(0, bytes - UNCLAIMED_BYTES) - reservation.bytes();
      if (more > 0) {
        reservation.grow(more);
      } else {
        reservation.shrink(-more);
      }
    }
  }
}
