package io.tidemark.sql.http;

import io.javalin.http.Context;
import io.tidemark.schemas.error.ErrorCode;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps web pages from running SQL on a server that has no tokens. A page's own requests carry its
 * Origin, and a page whose name was rebound to loopback still sends that name as the Host.
 */
final class Origins {
  private static final String LOOPBACK =
      "(?i:localhost|127(?:\\.\\d{1,3}){3}|\\[(?:::|(?:0:){7})1\\])(?::(\\d{1,5}))?";
  private static final Pattern HOST = Pattern.compile(LOOPBACK);
  private static final Pattern ORIGIN = Pattern.compile("http://" + LOOPBACK);

  private Origins() {}

  static void check(Context context) {
    String host = Objects.requireNonNullElse(context.header("Host"), "localhost");
    Matcher target = HOST.matcher(host);
    if (!target.matches()) {
      throw ErrorCode.FORBIDDEN.error(
          "The Host '"
              + host
              + "' is refused: this server answers only to localhost or a loopback address.");
    }
    String origin = context.header("Origin");
    if (origin == null) {
      return;
    }
    Matcher page = ORIGIN.matcher(origin);
    if (!page.matches() || !Objects.equals(page.group(1), target.group(1))) {
      throw ErrorCode.FORBIDDEN.error(
          "The Origin '"
              + origin
              + "' is refused: only this server's own pages may call it from a browser.");
    }
  }
}
