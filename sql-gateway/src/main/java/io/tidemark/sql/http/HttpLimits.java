package io.tidemark.sql.http;

/**
 * How much the HTTP API takes on.
 *
 * @param sqlBytes the SQL text of a request; its JSON body, with escapes and parameters, may be
 *     twice that
 * @param replyBytes a reply that is not streamed
 * @param loadBytes the body of a bulk load, as sent
 * @param requests those that run or wait at once; an idle live query is not one
 */
public record HttpLimits(long sqlBytes, long replyBytes, long loadBytes, int requests) {
  public static final HttpLimits DEFAULT = new HttpLimits(64L << 20, 64L << 20, 16L << 30, 1_024);

  static String size(long bytes) {
    return bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : bytes + " bytes";
  }
}
