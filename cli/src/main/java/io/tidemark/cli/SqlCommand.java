package io.tidemark.cli;

import io.tidemark.cli.output.Format;
import io.tidemark.cli.output.Terminal;
import io.tidemark.cli.server.Refusal;
import io.tidemark.cli.shell.Conversation;
import io.tidemark.cli.shell.Shell;
import io.tidemark.client.Client;
import io.tidemark.client.Request;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "sql",
    description = {
      "Run statements from -e, -f or standard input, or open a shell.",
      "Every flag has a variable: --url is TIDEMARK_URL."
    },
    footer = {
      "  tidemark sql",
      "  tidemark sql -f examples/quickstart.sql",
      "  tidemark sql --schema shop --format csv -e 'SELECT * FROM orders'"
    })
final class SqlCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = {"-e", "--execute"},
      paramLabel = "SQL",
      description = "The statements to run.")
  @Nullable String sql;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A UTF-8 file of statements; - is standard input.")
  @Nullable Path file;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv or json.")
  Format format = Format.TABLE;

  @Option(names = "--url", paramLabel = "URL", description = "The server (http://127.0.0.1:8480).")
  String url = "http://127.0.0.1:8480";

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "The schema of unqualified names (default).")
  @Nullable String schema;

  @Option(names = "--token", paramLabel = "TOKEN", description = "Sent as a bearer token.")
  @Nullable String token;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The time that a request may take (300).")
  int timeoutSeconds = 300;

  SqlCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (sql != null && file != null) {
      throw new Refusal("Give either -e or -f, not both.");
    }
    if (timeoutSeconds < 1) {
      throw new Refusal("--timeout must be at least 1.");
    }
    Conversation conversation = new Conversation(client(), this::request, format, terminal);
    if (sql == null && file == null && terminal.interactive()) {
      return new Shell(conversation, terminal).run();
    }
    String text = sql == null ? script() : sql;
    Terminal.Trap trap = terminal.onInterrupt(conversation::cancel);
    try (trap) {
      return conversation.run(text).exitStatus();
    }
  }

  private Request request(String text) {
    Request request = Request.of(text).withTimeout(Duration.ofSeconds(timeoutSeconds));
    return schema == null ? request : request.withSchema(schema);
  }

  private Client client() {
    try {
      Client client = Client.of(URI.create(url.contains("://") ? url : "http://" + url));
      return token == null ? client : client.withToken(token);
    } catch (IllegalArgumentException e) {
      throw new Refusal("Bad --url or --token: " + e.getMessage());
    }
  }

  private String script() {
    Path path = file == null || file.toString().equals("-") ? null : file;
    String source = path == null ? "standard input" : path.toString();
    try {
      byte[] bytes = path == null ? terminal.in().readAllBytes() : Files.readAllBytes(path);
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new Refusal("Cannot read " + source + ": it is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw Refusal.because("Cannot read " + source, e);
    }
  }
}
