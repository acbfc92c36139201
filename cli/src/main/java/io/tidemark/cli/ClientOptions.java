package io.tidemark.cli;

import io.tidemark.cli.server.Refusal;
import io.tidemark.client.Client;
import io.tidemark.client.Request;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every command that talks to a server. */
final class ClientOptions {
  @Option(names = "--url", paramLabel = "URL", description = "The server (http://127.0.0.1:8480).")
  String url = "http://127.0.0.1:8480";

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "The schema of unqualified names (default).")
  String schema = "default";

  @Option(names = "--token", paramLabel = "TOKEN", description = "Sent as a bearer token.")
  @Nullable String token;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The time that a request may take (300).")
  int timeoutSeconds = 300;

  Client client() {
    if (timeoutSeconds < 1) {
      throw new Refusal("--timeout must be at least 1.");
    }
    try {
      Client client = Client.of(URI.create(url.contains("://") ? url : "http://" + url));
      return token == null ? client : client.withToken(token);
    } catch (IllegalArgumentException e) {
      throw new Refusal("Bad --url or --token: " + e.getMessage());
    }
  }

  Request request(String sql) {
    return Request.of(sql).withTimeout(timeout()).withSchema(schema);
  }

  Duration timeout() {
    return Duration.ofSeconds(timeoutSeconds);
  }
}
