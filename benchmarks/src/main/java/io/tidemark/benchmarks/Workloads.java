package io.tidemark.benchmarks;

import static io.tidemark.benchmarks.Model.expect;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** The workloads on one table, the same for every system, with every answer checked. */
final class Workloads {
  static final int CLIENTS = 64;
  static final int ROWS_A_COMMIT = 10_000;

  private final Table table;
  private final Model model;
  private final Duration duration;
  private final int batch;

  Workloads(Table table, int rows, Duration duration) {
    this.table = table;
    this.model = new Model(rows);
    this.duration = duration;
    this.batch = Math.min(ROWS_A_COMMIT, rows);
  }

  /** W1a, in rows a second. */
  double insert() throws Exception {
    return model.size() * 1e9 / Samples.time(() -> fill(table));
  }

  /** W1b, in rows a second. */
  double update(int rows) throws Exception {
    return rows * 1e9 / Samples.time(() -> updateAny(rows));
  }

  /** W2 for one client. */
  Samples commit() throws Exception {
    table.settle();
    return Samples.of(
        duration,
        () -> {
          List<Row> row = List.of(model.update(model.anyKey()));
          return Samples.time(() -> table.upsert(row));
        });
  }

  /** W2 for many clients, in commits a second. */
  double commitTogether(Table.Shared shared) throws Exception {
    List<Table> clients = new ArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      while (clients.size() < CLIENTS) {
        clients.add(shared.connect());
      }
      commitTogether(clients, threads);
      return commitTogether(clients, threads);
    } finally {
      threads.shutdownNow();
      for (Table client : clients) {
        client.close();
      }
    }
  }

  private double commitTogether(List<Table> clients, ExecutorService threads) throws Exception {
    long start = System.nanoTime();
    List<Callable<Integer>> tasks = new ArrayList<>();
    for (Table client : clients) {
      int number = tasks.size();
      tasks.add(() -> commitOwnKeys(client, number, start));
    }
    long commits = 0;
    for (Future<Integer> task : threads.invokeAll(tasks)) {
      commits += task.get();
    }
    return commits * 1e9 / (System.nanoTime() - start);
  }

  /** Each client has keys of its own, so the model need not know the order of the commits. */
  private int commitOwnKeys(Table client, int number, long start) throws Exception {
    SplittableRandom random = new SplittableRandom(start + number);
    int commits = 0;
    do {
      client.upsert(
          List.of(model.update(random.nextInt(model.size() / CLIENTS) * CLIENTS + number)));
      commits++;
    } while (System.nanoTime() - start < duration.toNanos());
    return commits;
  }

  /** W3. */
  Samples consume(Table.Followed source) throws Exception {
    try (Table mirror = source.createMirror()) {
      fill(mirror);
      Step consume = source.follow(mirror);
      Samples.Trial trial =
          () -> {
            updateAny(batch);
            long nanos = Samples.time(consume);
            mirror.awaitReadable();
            return nanos;
          };
      // A trial is so long that one warm-up would hold only a few.
      Samples.of(duration, trial);
      Samples samples = Samples.of(duration, trial);
      model.check(mirror);
      return samples;
    }
  }

  /** W4. */
  Samples read(Table.Keyed keyed) throws Exception {
    return Samples.of(
        duration,
        () -> {
          int id = model.anyKey();
          return timeAnswer("a row", model.row(id), () -> keyed.read(id));
        });
  }

  /** W5 for the current version. */
  Samples scan(Table.Summed summed) throws Exception {
    Totals expected = model.totals();
    return Samples.of(duration, () -> timeAnswer("the totals", expected, summed::totals));
  }

  /** W5 for a version since which 1% of the rows have changed. */
  Samples scanOld(Table.Versioned versioned) throws Exception {
    Totals expected = model.totals();
    long version = versioned.version();
    updateAny(model.size() / 100);
    return Samples.of(
        duration, () -> timeAnswer("the old totals", expected, () -> versioned.totalsAt(version)));
  }

  /** W6. A result that arrives before the acknowledgement counts as no wait. */
  Samples follow(TidemarkTable source) throws Exception {
    Map<String, Totals> expected = new HashMap<>(model.totalsByStatus());
    try (LiveTotals live = source.liveTotals()) {
      expect("the live totals", expected, live.at(source.version()));
      return Samples.of(
          duration,
          () -> {
            int id = model.anyKey();
            Row before = model.row(id);
            Row after = model.update(id);
            expected.merge(before.status(), new Totals(-1, -before.amount()), Totals::plus);
            expected.merge(after.status(), new Totals(1, after.amount()), Totals::plus);
            source.upsert(List.of(after));
            return timeAnswer("the live totals", expected, () -> live.at(source.version()));
          });
    }
  }

  void check() throws Exception {
    model.check(table);
  }

  private void fill(Table target) throws Exception {
    write(target, model.size(), from -> model.rows(from, Math.min(from + batch, model.size())));
  }

  private void updateAny(int rows) throws Exception {
    write(table, rows, done -> model.updateAny(Math.min(batch, rows - done)));
  }

  private void write(Table target, int rows, Function<Integer, List<Row>> next) throws Exception {
    for (int done = 0; done < rows; done += batch) {
      target.upsert(next.apply(done));
    }
    target.awaitReadable();
  }

  private static long timeAnswer(String what, Object expected, Callable<?> question)
      throws Exception {
    long start = System.nanoTime();
    Object answer = question.call();
    long nanos = System.nanoTime() - start;
    expect(what, expected, answer);
    return nanos;
  }
}
