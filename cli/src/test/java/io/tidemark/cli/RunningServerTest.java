package io.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tidemark.client.Client;
import io.tidemark.client.Load;
import io.tidemark.client.Request;
import io.tidemark.client.SqlException;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands and the client, against one server process. */
@ExtendWith(SharedServer.Resolver.class)
class RunningServerTest {
  private final Path home;
  private final Program server;

  RunningServerTest(SharedServer shared) {
    this.home = shared.home();
    this.server = shared.program();
  }

  @Test
  void theTerminalGetsAFewLinesAndTheLogGetsKafkas() {
    assertThat(server.output().lines()).hasSizeLessThan(10);
    assertThat(home.resolve("tidemark-data/logs/server.log"))
        .content()
        .contains("Kafka Server started");
  }

  @Test
  void aSecondServerOnTheDirectoryIsRefusedInOneLine() throws Exception {
    assertRefused("in use by another server", home, "server", "--port", "0", "--kafka-port", "0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--port", "--kafka-port"})
  void aPortInUseIsRefusedInOneLine(String flag, @TempDir Path other) throws Exception {
    String taken = Integer.toString(URI.create(server.url()).getPort());
    String free = flag.equals("--port") ? "--kafka-port" : "--port";
    assertRefused("choose another with " + flag, other, "server", flag, taken, free, "0");
  }

  @Test
  void aScriptStopsAtItsFirstErrorAndShowsThePlace() {
    Run run =
        Run.piped(
            "CREATE TABLE script (id INT PRIMARY KEY);\nINSERT INTO script VALUES (1);\n"
                + "SELECT '日本', idd FROM script;\nDROP TABLE script;",
            Map.of("TIDEMARK_URL", server.url()),
            "sql");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("OK, 1 row affected, version 2");
    assertThat(run.err())
        .startsWith("COLUMN_NOT_FOUND at line 3, column 14: ")
        .endsWith("  SELECT '日本', idd FROM script;\n                 ^\n");
    assertThat(
            Run.of("sql", "--url", server.url(), "--format", "csv", "-e", "SELECT * FROM script"))
        .isEqualTo(new Run(0, "id\n1\n", ""));
  }

  @Test
  void theClientLoadsRowsAndReportsWhatFinishedBeforeAnError() {
    Client client = server.client();
    client.execute(Request.of("CREATE TABLE loaded (id BIGINT PRIMARY KEY, name STRING)"));
    byte[] csv = "id,name\n1,a\n2,b\n".getBytes(UTF_8);
    Load load = Load.of("default", "loaded", Load.Format.CSV, () -> new ByteArrayInputStream(csv));
    assertThat(client.load(load.withRequestId("a b&c")).rowsAffected()).hasValue(2);

    Request request = Request.of("SELECT name FROM loaded WHERE id = ?; SELECT * FROM nowhere", 2);
    SqlException error = catchThrowableOfType(SqlException.class, () -> client.execute(request));
    assertThat(error.code()).isEqualTo("OBJECT_NOT_FOUND");
    assertThat(error.statement()).hasValue(2);
    assertThat(error.finished().get(0).rows()).containsExactly(List.of("b"));
  }

  private static void assertRefused(String reason, Path directory, String... args)
      throws Exception {
    try (Program refused = Program.start(directory, args)) {
      assertThat(refused.exitStatus()).isEqualTo(1);
      assertThat(refused.output()).contains(reason).hasLineCount(1);
    }
  }
}
