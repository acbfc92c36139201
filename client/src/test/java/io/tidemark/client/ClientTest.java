package io.tidemark.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a healthy server never does. The command's tests run the client against a real one. */
class ClientTest {
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final Client client =
      Client.of(URI.create("http://localhost:" + listener.getLocalPort()));
  private final StringBuilder received = new StringBuilder();

  ClientTest() throws IOException {}

  @AfterEach
  void stopListening() throws IOException {
    listener.close();
  }

  @Test
  void numbersKeepEveryDigitBothWays() throws Exception {
    var server =
        answer(
            whole(
                200,
                "{\"results\":[{\"rows\":[[9007199254740993,18446744073709551615,0.1,null]]}]}"));
    Request request =
        Request.of(
                "?",
                new BigDecimal("1E-20"),
                Long.MIN_VALUE,
                null,
                Instant.ofEpochSecond(60, 1_000))
            .withTimeout(Duration.ofSeconds(2));

    List<Result> results = client.withToken("secret").execute(request);

    server.get().close();
    assertThat(results.get(0).rows().get(0))
        .containsExactly(9007199254740993L, new BigInteger("18446744073709551615"), 0.1, null);
    assertThat(received)
        .contains("Authorization: Bearer secret")
        .contains(
            "[0.00000000000000000001,-9223372036854775808,null,\"1970-01-01 00:01:00.000001\"]")
        .contains("\"timeoutMs\":2000");
  }

  @Test
  void aServerWithoutTlsHasCommittedNothing() throws Exception {
    FutureTask<Socket> server =
        new FutureTask<>(
            () -> {
              Socket socket = listener.accept();
              socket.getOutputStream().write(whole(400, "{}").getBytes(UTF_8));
              return socket;
            });
    new Thread(server).start();
    Client secure = Client.of(URI.create("https://localhost:" + listener.getLocalPort()));

    assertThatThrownBy(() -> secure.execute(Request.of("SELECT 1")))
        .hasMessageContaining("does not speak TLS");
    server.get().close();
  }

  @Test
  void aServerThatIsNotThereIsUnavailable() throws Exception {
    listener.close();
    SqlException error =
        catchThrowableOfType(SqlException.class, () -> client.execute(Request.of("x")));
    assertThat(error.code()).isEqualTo("UNAVAILABLE");
    assertThat(error).hasMessageContaining("tidemark server");
  }

  @Test
  void aProxysErrorPageLeavesTheOutcomeUnknown() throws Exception {
    var server = answer(whole(502, "<html>Bad gateway</html>"));
    SqlException error =
        catchThrowableOfType(SqlException.class, () -> client.execute(Request.of("x")));
    server.get().close();
    assertThat(error.code()).isEqualTo("COMMIT_UNKNOWN");
    assertThat(error.isRetriable()).isTrue();
  }

  @Test
  void aStreamThatIsCutIsAnErrorAndNotAShorterAnswer() throws Exception {
    var server = answer(unfinished("{\"later\":1}\n{\"row\":[1]}\n"));
    try (Events events = client.stream(Request.of("x"))) {
      assertThat(events.next()).contains(new Event.Row(List.of(1L)));
      server.get().close();
      assertThat(catchThrowableOfType(SqlException.class, events::next).code())
          .isEqualTo("COMMIT_UNKNOWN");
    }
  }

  @Test
  void closingAStreamWakesItsReaderAndHangsUp() throws Exception {
    var server = answer(unfinished("{\"progress\":3}\n"));
    Events events = client.stream(Request.of("x"));
    assertThat(events.next()).contains(new Event.Progress(3));
    FutureTask<Optional<Event>> next = new FutureTask<>(events::next);
    Thread reader = new Thread(next);
    reader.start();
    await().until(() -> reader.getState() == Thread.State.WAITING);

    events.close();

    await().until(next::isDone);
    assertThat(next.get()).isEmpty();
    try (Socket socket = server.get()) {
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  private static String whole(int status, String body) {
    return "HTTP/1.1 " + status + " X\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
  }

  private static String unfinished(String lines) {
    return "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
        + Integer.toHexString(lines.length())
        + "\r\n"
        + lines
        + "\r\n";
  }

  /** Reads one request up to the end of its JSON object, answers, and leaves the socket open. */
  private CompletableFuture<Socket> answer(String response) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            Socket socket = listener.accept();
            BufferedReader in =
                new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            for (int c = in.read(); c >= 0 && c != '}'; c = in.read()) {
              received.append((char) c);
            }
            socket.getOutputStream().write(response.getBytes(UTF_8));
            return socket;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
