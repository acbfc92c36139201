package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.client.Client;
import io.tidemark.client.Request;
import io.tidemark.client.Result;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs in a real process that is killed while they work. */
class JobRecoveryTest {
  private static final int VERSIONS = 150;

  @TempDir Path home;

  /** The targets have no key or hold totals, so an input applied twice or never would show. */
  @Test
  void tasksPumpsAndViewsLoseAndDoubleNothing() throws Exception {
    try (Program server = Program.server(home)) {
      Client client = server.client();
      rows(
          client,
          """
          CREATE STREAM events (n BIGINT);
          CREATE TABLE by_pump (n BIGINT);
          CREATE TABLE by_task (n BIGINT);
          CREATE STREAM pumped ON TABLE by_pump strmproperties('read_mode'='append');
          CREATE TABLE running (id INT PRIMARY KEY, n BIGINT);
          CREATE PUMP count_up AS INSERT INTO running SELECT STREAM 1, count(*) FROM events;
          CREATE PUMP relay STARTED AS INSERT INTO by_pump SELECT STREAM n FROM running;
          CREATE TASK copy AS INSERT INTO by_task SELECT n FROM pumped;
          CREATE MATERIALIZED VIEW summed AS SELECT count(*) AS c, sum(n) AS s FROM by_task
          """);
      // Each of these versions takes the first pump a commit, and sets off the whole chain.
      rows(client, "INSERT INTO events VALUES (1);".repeat(VERSIONS) + "ALTER PUMP count_up START");
      await()
          .pollInterval(Duration.ofMillis(5))
          .atMost(Program.PATIENCE)
          .until(() -> !rows(client, "SELECT n FROM by_task WHERE n > 20").isEmpty());
    }
    try (Program server = Program.server(home)) {
      Client client = server.client();
      List<Object> totals = List.of(VERSIONS + 1L, VERSIONS * (VERSIONS + 1L) / 2);
      await()
          .atMost(Program.PATIENCE)
          .untilAsserted(
              () -> assertThat(rows(client, "SELECT * FROM summed")).containsExactly(totals));
      assertThat(rows(client, "SELECT n FROM by_task ORDER BY n"))
          .isEqualTo(LongStream.rangeClosed(0, VERSIONS).mapToObj(List::<Object>of).toList());
    }
  }

  private static List<List<Object>> rows(Client client, String sql) {
    List<Result> results = client.execute(Request.of(sql));
    return results.get(results.size() - 1).rows();
  }
}
