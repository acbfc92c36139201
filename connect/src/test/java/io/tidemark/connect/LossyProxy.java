package io.tidemark.connect;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;

/**
 * Stands between a connector and the test server. Of the first changes that hold the marker, it
 * passes on those up to the marker, and then never answers: the batch is left half committed.
 */
final class LossyProxy implements AutoCloseable {
  private final String marker;
  private final HttpServer server;
  private final CompletableFuture<Void> cut = new CompletableFuture<>();

  LossyProxy(String marker) throws IOException {
    this.marker = marker;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::relay);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  boolean hasCut() {
    return cut.isDone();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void relay(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
    boolean cutting = !hasCut() && body.contains(marker);
    String passed = cutting ? body.substring(0, body.indexOf('\n', body.indexOf(marker))) : body;
    HttpURLConnection call =
        (HttpURLConnection)
            URI.create(TestServer.url() + exchange.getRequestURI()).toURL().openConnection();
    call.setRequestProperty("Content-Type", exchange.getRequestHeaders().getFirst("Content-Type"));
    call.setDoOutput(true);
    call.getOutputStream().write(passed.getBytes(StandardCharsets.UTF_8));
    int status = call.getResponseCode();
    byte[] reply = (status == 200 ? call.getInputStream() : call.getErrorStream()).readAllBytes();
    if (cutting) {
      cut.complete(null);
      return;
    }
    exchange.sendResponseHeaders(status, reply.length);
    exchange.getResponseBody().write(reply);
    exchange.close();
  }
}
