package io.tidemark.sql.execute;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes random queries that mean the same in Tidemark and DuckDB, whatever the order of rows.
 * Every relation has the whole-number columns {@code k}, {@code x} and {@code y}.
 */
final class QueryGenerator {
  private static final List<String> COLUMNS = List.of("k", "x", "y");

  private final Random random;
  private final List<String> tables;
  private int aliases;

  QueryGenerator(long seed, List<String> tables) {
    this.random = new Random(seed);
    this.tables = tables;
  }

  String query() {
    return query(2, List.of());
  }

  private String query(int depth, List<String> outer) {
    return switch (random.nextInt(depth == 0 ? 7 : 9)) {
      case 0, 1, 2 -> plain(depth, outer);
      case 3, 4 -> grouped(depth, outer);
      case 5, 6 -> windowed(depth);
      case 7 ->
          "(%s) %s %s (%s)"
              .formatted(
                  query(depth - 1, outer),
                  pick("UNION", "INTERSECT", "EXCEPT"),
                  pick("", "ALL"),
                  query(depth - 1, outer));
      default ->
          "SELECT * FROM (%s) %s ORDER BY %s LIMIT %s OFFSET %s"
              .formatted(
                  query(depth - 1, List.of()),
                  alias(),
                  order(COLUMNS),
                  random.nextInt(8),
                  random.nextInt(3));
    };
  }

  private String plain(int depth, List<String> outer) {
    List<String> row = new ArrayList<>();
    String from = from(depth, row);
    row.addAll(outer);
    return "SELECT %s %s FROM %s %s"
        .formatted(
            pick("", "", "DISTINCT"), items(() -> value(2, depth, row)), from, where(depth, row));
  }

  private String grouped(int depth, List<String> outer) {
    List<String> own = new ArrayList<>();
    String from = from(depth, own);
    List<String> row = new ArrayList<>(own);
    row.addAll(outer);
    String first = pick(own);
    String second = pick(own.stream().filter(column -> !column.equals(first)).toList());
    String keys = first + ", " + second;
    String rest = "FROM " + from + " " + where(depth, row);
    return switch (random.nextInt(outer.isEmpty() ? 4 : 3)) {
      case 0 -> "SELECT " + items(() -> aggregate(own)) + " " + rest;
      case 1 ->
          "SELECT %s AS k, %s AS x, %s AS y %s GROUP BY 1 HAVING %s %s %s"
              .formatted(
                  first,
                  aggregate(own),
                  aggregate(own),
                  rest,
                  aggregate(own),
                  comparison(),
                  number());
      case 2 ->
          "SELECT %s AS k, %s AS x, %s AS y %s GROUP BY %s"
              .formatted(first, second, aggregate(own), rest, keys);
      default ->
          "SELECT %s AS k, grouping(%s) AS x, %s AS y %s GROUP BY %s (%s)"
              .formatted(first, keys, aggregate(own), rest, pick("ROLLUP", "CUBE"), keys);
    };
  }

  private String windowed(int depth) {
    List<String> row = new ArrayList<>();
    String from = relation(depth, row);
    // Rows that tie in every column are alike, so no result depends on their order.
    String total = order(row);
    String partition = pick("", "PARTITION BY " + pick(row));
    String call =
        switch (random.nextInt(5)) {
          case 0 ->
              "%s OVER (%s ORDER BY %s)"
                  .formatted(pick("rank()", "dense_rank()"), partition, key(pick(row)));
          case 1 ->
              "%s OVER (%s ORDER BY %s)"
                  .formatted(
                      pick(
                              "row_number()",
                              "ntile(3)",
                              "lag(#)",
                              "lead(#, 2, -1)",
                              "lag(# IGNORE NULLS)")
                          .replace("#", pick(row)),
                      partition,
                      total);
          case 2 ->
              "%s OVER (%s ORDER BY %s ROWS %s)"
                  .formatted(
                      pick(
                              "first_value(#)",
                              "last_value(#)",
                              "nth_value(#, 2)",
                              "last_value(# IGNORE NULLS)")
                          .replace("#", pick(row)),
                      partition,
                      total,
                      frame());
          case 3 ->
              "%s OVER (%s ORDER BY %s ROWS %s)"
                  .formatted(aggregate(row), partition, total, frame());
          default ->
              "%s OVER (%s ORDER BY %s RANGE %s)"
                  .formatted(aggregate(row), partition, key(pick(row)), frame());
        };
    return "SELECT %s AS k, %s AS x, %s AS y FROM %s %s"
        .formatted(row.get(0), row.get(1), call, from, pick("", "", "QUALIFY " + call + " > 1"));
  }

  private String frame() {
    List<String> edges =
        List.of(
            "UNBOUNDED PRECEDING",
            "3 PRECEDING",
            "1 PRECEDING",
            "CURRENT ROW",
            "1 FOLLOWING",
            "2 FOLLOWING",
            "UNBOUNDED FOLLOWING");
    int start = random.nextInt(edges.size() - 1);
    int end = random.nextInt(Math.max(1, start), edges.size());
    return "BETWEEN " + edges.get(start) + " AND " + edges.get(end);
  }

  private String from(int depth, List<String> row) {
    StringBuilder from = new StringBuilder(relation(depth, row));
    for (int joins = random.nextInt(depth + 1); joins > 0; joins--) {
      String left = pick(row);
      List<String> added = new ArrayList<>();
      String right = relation(depth, added);
      row.addAll(added);
      from.append(
          " %s JOIN %s ON %s %s %s %s"
              .formatted(
                  pick("", "", "LEFT", "LEFT", "RIGHT", "FULL"),
                  right,
                  left,
                  pick("=", "=", "=", "=", "<", "IS NOT DISTINCT FROM"),
                  pick(added.get(0), pick(added)),
                  pick("", "AND " + condition(1, 0, row))));
    }
    return from.toString();
  }

  private String relation(int depth, List<String> row) {
    String alias = alias();
    COLUMNS.forEach(column -> row.add(alias + "." + column));
    boolean nested = depth > 0 && random.nextInt(4) == 0;
    return (nested ? "(" + query(depth - 1, List.of()) + ")" : pick(tables)) + " " + alias;
  }

  private String where(int depth, List<String> row) {
    return random.nextInt(4) == 0 ? "" : "WHERE " + condition(2, depth, row);
  }

  private String condition(int size, int depth, List<String> row) {
    int kind = random.nextInt(depth > 0 ? 13 : 9);
    if (kind < 3 && size > 0) {
      return "%s (%s %s %s)"
          .formatted(
              pick("", "", "", "NOT"),
              condition(size - 1, depth, row),
              pick("AND", "AND", "OR"),
              condition(size - 1, depth, row));
    }
    String left = value(random.nextInt(2), 0, row);
    String not = pick("", "NOT");
    return switch (kind) {
      case 0, 1, 3 -> left + " = " + pick(row);
      case 2, 4 -> left + " " + comparison() + " " + value(1, depth, row);
      case 5 -> left + " " + comparison() + " " + pick(number(), "2.5");
      case 6 -> left + " IS " + not + " NULL";
      case 7 -> "%s %s IN (%s, %s, %s)".formatted(left, not, number(), number(), value(0, 0, row));
      case 8 -> "%s %s BETWEEN %s AND %s".formatted(left, not, number(), value(0, 0, row));
      case 9, 10 -> "%s %s IN (%s)".formatted(left, not, column(depth, row));
      case 11 -> "%s EXISTS (%s)".formatted(not, column(depth, row));
      default ->
          "%s %s %s (%s)".formatted(left, comparison(), pick("ANY", "ALL"), column(depth, row));
    };
  }

  /** A subquery of one column, which may be correlated. */
  private String column(int depth, List<String> outer) {
    if (random.nextInt(3) == 0) {
      return "SELECT %s FROM (%s) %s".formatted(pick(COLUMNS), query(depth - 1, outer), alias());
    }
    List<String> row = new ArrayList<>();
    String from = from(depth - 1, row);
    String item = pick(row);
    String link = pick(row) + " = " + pick(outer);
    return "SELECT %s FROM %s WHERE %s AND %s"
        .formatted(
            item, from, pick(link, link, "true"), pick("true", condition(1, depth - 1, row)));
  }

  private String value(int size, int depth, List<String> row) {
    if (size == 0) {
      return random.nextInt(6) == 0 ? pick(number(), number(), "CAST(NULL AS INT)") : pick(row);
    }
    Supplier<String> operand = () -> value(size - 1, depth, row);
    return switch (random.nextInt(depth > 0 ? 9 : 8)) {
      case 0 -> "(%s %s %s)".formatted(operand.get(), pick("+", "-"), operand.get());
      case 1 -> "%s(%s, %s)".formatted(pick("coalesce", "nullif"), operand.get(), operand.get());
      case 2 -> "CASE WHEN %s THEN %s END".formatted(condition(0, depth, row), operand.get());
      case 3 ->
          "CASE %s WHEN %s THEN 1 ELSE %s END".formatted(operand.get(), number(), operand.get());
      case 8 ->
          "(SELECT %s(v) FROM (%s) %s (v))"
              .formatted(pick("count", "max", "sum"), column(depth, row), alias());
      default -> value(0, 0, row);
    };
  }

  private String aggregate(List<String> row) {
    return "%s(%s %s) %s"
        .formatted(
            pick("count", "sum", "min", "max"),
            pick("", "", "DISTINCT"),
            pick(row),
            pick("", "", "", "FILTER (WHERE " + pick(row) + " > 1)"));
  }

  private String items(Supplier<String> item) {
    return IntStream.range(0, COLUMNS.size())
        .mapToObj(i -> item.get() + " AS " + COLUMNS.get(i))
        .collect(Collectors.joining(", "));
  }

  private String order(List<String> columns) {
    return columns.stream().map(this::key).collect(Collectors.joining(", "));
  }

  private String key(String column) {
    return column + pick(" ASC", " DESC") + pick(" NULLS FIRST", " NULLS LAST");
  }

  private String comparison() {
    return pick("=", "<>", "<", "<=", ">", ">=");
  }

  private String number() {
    return Integer.toString(random.nextInt(8));
  }

  private String alias() {
    return "r" + aliases++;
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
