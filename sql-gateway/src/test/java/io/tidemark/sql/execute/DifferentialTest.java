package io.tidemark.sql.execute;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.processor.node.TestNode;
import io.tidemark.processor.work.MemoryPool;
import io.tidemark.processor.work.Workspace;
import io.tidemark.sql.session.TestSql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries give the rows that DuckDB gives. {@code -Dqueries} sets how many are tried. */
class DifferentialTest {
  private static final int QUERIES = Integer.getInteger("queries", 600);
  private static final int LARGE = 6000;
  private static final long SMALL_POOL = 3 << 20;

  private static TestSql sql;
  private static Connection duckdb;

  @BeforeAll
  static void fill() throws SQLException {
    sql = TestSql.inNewSchema();
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    Random random = new Random(1);
    IntFunction<String> below = n -> random.nextInt(5) == 0 ? "NULL" : "" + random.nextInt(n);
    table(
        "keyed (k INT PRIMARY KEY, x INT, y BIGINT)",
        9,
        i -> i + ", " + below.apply(8) + ", " + below.apply(4));
    table(
        "paired (k BIGINT, x INT, y INT, PRIMARY KEY (k, x))",
        12,
        i -> i / 3 * 2 + ", " + i % 5 + ", " + below.apply(8));
    table(
        "loose (k INT, x INT, y INT)",
        14,
        i -> below.apply(8) + ", " + below.apply(4) + ", " + below.apply(3));
    table("vacant (k INT, x INT, y INT)", 0, i -> "");
    for (String name : List.of("big", "bulk")) {
      table(
          name + " (id INT PRIMARY KEY, x INT, y INT, s VARCHAR(200))",
          LARGE,
          i ->
              "%s, %s, %s, '%s'"
                  .formatted(
                      i,
                      below.apply(LARGE),
                      below.apply(3),
                      ("" + random.nextInt(LARGE)).repeat(30)));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    duckdb.close();
  }

  @Test
  void generatedQueriesAgree() throws SQLException {
    List<String> tables =
        List.of("keyed", "keyed", "paired", "paired", "loose", "loose", "loose", "vacant");
    int withRows = 0;
    for (int seed = 0; seed < QUERIES; seed++) {
      String query = new QueryGenerator(seed * 7919L + 13, tables).query();
      try (Workspace workspace = TestNode.shared().workspace()) {
        withRows += assertAgrees(query, workspace) > 0 ? 1 : 0;
      }
    }
    assertThat(withRows).isGreaterThan(QUERIES / 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, row_number() OVER (ORDER BY s DESC, id) FROM big",
        "SELECT * FROM big ORDER BY s, id LIMIT 2500 OFFSET 100",
        "SELECT a.id, a.s, b.id, b.s FROM big a JOIN bulk b ON a.x = b.x",
        "SELECT a.id, b.s FROM big a LEFT JOIN bulk b ON a.x = b.x AND a.y <= b.y",
        "SELECT a.id, a.s, b.id, b.s FROM big a FULL JOIN bulk b ON a.x = b.x AND a.y = b.y",
        "SELECT a.k, count(*), max(b.s) FROM keyed a LEFT JOIN bulk b ON a.y = b.y GROUP BY 1",
        "SELECT a.k, count(*), min(b.s) FROM keyed a LEFT JOIN bulk b ON a.x < b.y GROUP BY 1",
        "SELECT id FROM big a WHERE EXISTS (SELECT 1 FROM bulk b WHERE b.s = a.s AND b.y <> a.y)",
        "SELECT id FROM big a WHERE NOT EXISTS (SELECT 1 FROM bulk b WHERE b.s = a.s)",
        "SELECT id, s NOT IN (SELECT s FROM bulk) FROM big WHERE id < 200",
        "SELECT id, (SELECT max(s) FROM bulk b WHERE b.x = a.x) FROM big a WHERE id < 200",
        "SELECT s, count(*), sum(x), count(DISTINCT y), min(id) FROM big GROUP BY s",
        "SELECT y, count(DISTINCT s), sum(DISTINCT x) FROM big GROUP BY y",
        "SELECT DISTINCT s, y FROM big",
        "SELECT s FROM big UNION SELECT s FROM bulk",
        "SELECT s FROM big INTERSECT ALL SELECT s FROM bulk",
        "SELECT s, y FROM big EXCEPT SELECT s, y FROM bulk",
        "SELECT id, lag(s, 700) OVER w, min(s) OVER (w ROWS BETWEEN 50 PRECEDING AND 9 FOLLOWING),"
            + " sum(x) OVER (w RANGE BETWEEN 100 PRECEDING AND UNBOUNDED FOLLOWING)"
            + " FROM big WINDOW w AS (ORDER BY id)"
      })
  void spillingQueriesAgree(String query, @TempDir Path directory) throws SQLException {
    MemoryPool pool = new MemoryPool(SMALL_POOL);
    Path spills = directory.resolve("spills");
    try (Workspace workspace = new Workspace(pool, spills)) {
      assertThat(assertAgrees(query, workspace)).isPositive();
      assertThat(pool.used()).as("memory left after the query").isZero();
    }
    assertThat(spills).isEmptyDirectory();
  }

  private static int assertAgrees(String query, Workspace workspace) throws SQLException {
    List<Object[]> expected = new ArrayList<>();
    try (Statement statement = duckdb.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        Object[] row = new Object[result.getMetaData().getColumnCount()];
        for (int i = 0; i < row.length; i++) {
          row[i] = result.getObject(i + 1);
        }
        expected.add(row);
      }
    }
    List<Object[]> actual;
    try {
      actual = TestQueries.run(sql, workspace, query);
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(query, e);
    }
    assertThat(sorted(actual)).as("%s", query).isEqualTo(sorted(expected));
    return actual.size();
  }

  private static List<String> sorted(List<Object[]> rows) {
    return rows.stream().map(Arrays::toString).sorted().toList();
  }

  private static void table(String definition, int size, IntFunction<String> row)
      throws SQLException {
    String script = "CREATE TABLE " + definition + ";";
    if (size > 0) {
      script +=
          IntStream.range(0, size)
              .mapToObj(row)
              .collect(
                  Collectors.joining(
                      "), (",
                      "INSERT INTO "
                          + definition.substring(0, definition.indexOf(' '))
                          + " VALUES (",
                      ")"));
    }
    sql.run(script);
    try (Statement statement = duckdb.createStatement()) {
      statement.execute(script);
    }
  }
}
