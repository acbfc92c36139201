package io.tidemark.benchmarks;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.postgresql.PGConnection;

/** A table whose trigger writes old and new rows to a change table. In the SQL, @ is its name. */
final class PostgresTable implements Table.Shared, Table.Keyed, Table.Summed, Table.Followed {
  private static final String CHANGES =
      """
      CREATE TABLE @_changes (seq BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, before @, after @);
      CREATE FUNCTION @_record() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN INSERT INTO @_changes (before, after) VALUES (OLD, NEW); RETURN NULL; END';
      CREATE TRIGGER record AFTER INSERT OR UPDATE OR DELETE ON @
        FOR EACH ROW EXECUTE FUNCTION @_record()
      """;

  private static final String OR_UPDATE =
      """
       ON CONFLICT (id) DO UPDATE SET customer = excluded.customer, status = excluded.status,
        amount = excluded.amount, note = excluded.note
      """;

  private static final String CONSUME =
      """
      WITH changes AS (
          SELECT seq, after FROM @_changes
          WHERE seq > (SELECT seq FROM @_position) AND seq <= (SELECT max(seq) FROM @_changes)),
        moved AS (UPDATE @_position SET seq = coalesce((SELECT max(seq) FROM changes), seq))
      INSERT INTO @_mirror
      SELECT DISTINCT ON ((after).id) (after).* FROM changes ORDER BY (after).id, seq DESC
      """
          + OR_UPDATE;

  private static final String UPSERT_ONE = "INSERT INTO @ VALUES (?, ?, ?, ?, ?)" + OR_UPDATE;
  private static final String UPSERT_MANY =
      "INSERT INTO @ SELECT * FROM unnest(?, ?, ?, ?, ?)" + OR_UPDATE;

  private final String url;
  private final String name;
  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  private PostgresTable(String url, String name) throws SQLException {
    this.url = url;
    this.name = name;
    connection = DriverManager.getConnection(url, "postgres", "");
  }

  static PostgresTable create(String url, String name) throws SQLException {
    PostgresTable table = createPlain(url, name);
    table.execute(CHANGES);
    return table;
  }

  private static PostgresTable createPlain(String url, String name) throws SQLException {
    PostgresTable table = new PostgresTable(url, name);
    table.execute(
        "CREATE TABLE @ (id BIGINT PRIMARY KEY, customer BIGINT, status TEXT, amount BIGINT, note TEXT)");
    return table;
  }

  @Override
  public Table connect() throws SQLException {
    return new PostgresTable(url, name);
  }

  @Override
  public void upsert(List<Row> rows) throws SQLException {
    if (rows.size() == 1) {
      Row row = rows.get(0);
      bind(UPSERT_ONE, row.id(), row.customer(), row.status(), row.amount(), row.note()).execute();
      return;
    }
    PGConnection arrays = connection.unwrap(PGConnection.class);
    bind(
            UPSERT_MANY,
            arrays.createArrayOf("int8", rows.stream().mapToLong(Row::id).toArray()),
            arrays.createArrayOf("int8", rows.stream().mapToLong(Row::customer).toArray()),
            arrays.createArrayOf("text", rows.stream().map(Row::status).toArray(String[]::new)),
            arrays.createArrayOf("int8", rows.stream().mapToLong(Row::amount).toArray()),
            arrays.createArrayOf("text", rows.stream().map(Row::note).toArray(String[]::new)))
        .execute();
  }

  @Override
  public Row read(long id) throws SQLException {
    try (ResultSet result = bind("SELECT * FROM @ WHERE id = ?", id).executeQuery()) {
      result.next();
      return row(result);
    }
  }

  @Override
  public void scan(Consumer<Row> rows) throws SQLException {
    try (ResultSet result = bind("SELECT * FROM @").executeQuery()) {
      while (result.next()) {
        rows.accept(row(result));
      }
    }
  }

  @Override
  public Totals totals() throws SQLException {
    try (ResultSet result = bind("SELECT count(*), sum(amount) FROM @").executeQuery()) {
      result.next();
      return new Totals(result.getLong(1), result.getLong(2));
    }
  }

  @Override
  public Table createMirror() throws SQLException {
    return createPlain(url, name + "_mirror");
  }

  @Override
  public Step follow(Table mirror) throws SQLException {
    execute("CREATE TABLE @_position AS SELECT max(seq) AS seq FROM @_changes; ANALYZE");
    return () -> bind(CONSUME).execute();
  }

  private PreparedStatement bind(String sql, Object... values) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql.replace("@", name));
      prepared.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql.replace("@", name));
    }
  }

  private static Row row(ResultSet result) throws SQLException {
    return new Row(
        result.getLong(1),
        result.getLong(2),
        result.getString(3),
        result.getLong(4),
        result.getString(5));
  }

  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }
}
