package io.tidemark.benchmarks;

import java.time.Duration;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;

/** One system's turn: the chosen workloads that it can run, in the same order for all. */
final class Round {
  /**
   * What to run, and at which sizes.
   *
   * @param duration of each measurement but W1's, and the unit of the warm-ups
   */
  record Plan(Set<Workload> workloads, int rows, int largeRows, int tables, Duration duration) {}

  private static final int COMMIT_WARM_UPS = 6;

  private final Contender system;
  private final Plan plan;
  private final ObjDoubleConsumer<Figure> figures;

  Round(Contender system, Plan plan, ObjDoubleConsumer<Figure> figures) {
    this.system = system;
    this.plan = plan;
    this.figures = figures;
  }

  void run() throws Exception {
    warmUp();
    try (Table table = system.create("orders")) {
      Workloads workloads = new Workloads(table, plan.rows, plan.duration);
      figures.accept(Figure.INSERTS, workloads.insert());
      if (wants(Workload.W1B)) {
        figures.accept(Figure.UPDATES, workloads.update(plan.rows));
      }
      read(table, workloads);
      commit(table, workloads);
      if (wants(Workload.W3) && table instanceof Table.Followed followed) {
        figures.accept(Figure.CONSUME, workloads.consume(followed).medianMillis());
      }
      workloads.check();
    }
  }

  /** Runs after the other workloads, which it is compared with. */
  void scale(Tidemark tidemark) throws Exception {
    if (wants(Workload.SCALE_TABLES)) {
      try (TidemarkTable table = tidemark.create("crowded")) {
        Workloads workloads = new Workloads(table, plan.rows / 10, plan.duration);
        workloads.insert();
        // The upkeep after W3's bulk writes would slow this figure, and so flatter the next.
        warmUpCommits(workloads);
        figures.accept(Figure.UNCROWDED_COMMIT, workloads.commit().medianMillis());
        tidemark.createTablesWithStreams(plan.tables);
        workloads.commit();
        figures.accept(Figure.CROWDED_COMMIT, workloads.commit().medianMillis());
        workloads.check();
        // The broker's cleaner and the JVM's compiler go on for a while after the last commit.
        Duration rest = plan.duration.multipliedBy(10);
        Thread.sleep(rest.toMillis());
        figures.accept(Figure.CROWDED_IDLE, tidemark.idlePercent(rest));
      }
    }
    // Last, because the broker goes on compacting this table for minutes.
    if (wants(Workload.SCALE_ROWS)) {
      try (TidemarkTable table = tidemark.create("large")) {
        Workloads workloads = new Workloads(table, plan.largeRows, plan.duration);
        figures.accept(Figure.LARGE_INSERTS, workloads.insert());
        figures.accept(Figure.LARGE_UPDATES, workloads.update(plan.rows));
        figures.accept(Figure.LARGE_CONSUME, workloads.consume(table).medianMillis());
        workloads.check();
      }
    }
  }

  /**
   * Every system gets the same time. A JVM compiles a method fully once it has run some thousand
   * times, and most of a commit's methods run once a commit, so that takes longest.
   */
  private void warmUp() throws Exception {
    warmUpBulkWrites("first");
    try (Table table = system.create("warm_up")) {
      Workloads workloads = new Workloads(table, plan.rows / 10, plan.duration);
      workloads.insert();
      if (wants(Workload.W2)) {
        figures.accept(Figure.COLD_COMMIT, workloads.commit().medianMillis());
      }
      if (wants(Workload.W2) || wants(Workload.SCALE_TABLES)) {
        warmUpCommits(workloads);
      }
      if (wants(Workload.W2_MANY) && table instanceof Table.Shared shared) {
        workloads.commitTogether(shared);
        workloads.commitTogether(shared);
      }
      if (wants(Workload.W4) && table instanceof Table.Keyed keyed) {
        workloads.read(keyed);
        workloads.read(keyed);
      }
      workloads.check();
    }
    warmUpBulkWrites("second");
  }

  private static void warmUpCommits(Workloads workloads) throws Exception {
    for (int i = 0; i < COMMIT_WARM_UPS; i++) {
      workloads.commit();
    }
  }

  private void warmUpBulkWrites(String name) throws Exception {
    long start = System.nanoTime();
    int tables = 0;
    do {
      try (Table table = system.create(name + "_warm_up_" + tables++)) {
        Workloads workloads = new Workloads(table, plan.rows / 10, plan.duration);
        workloads.insert();
        workloads.update(plan.rows / 10);
      }
    } while (System.nanoTime() - start < plan.duration.multipliedBy(2).toNanos());
  }

  private void read(Table table, Workloads workloads) throws Exception {
    if (wants(Workload.W4) && table instanceof Table.Keyed keyed) {
      figures.accept(Figure.READ, workloads.read(keyed).medianMillis());
    }
    if (wants(Workload.W5) && table instanceof Table.Summed summed) {
      figures.accept(Figure.COLD_SCAN, workloads.scan(summed).medianMillis());
      workloads.scan(summed);
      figures.accept(Figure.SCAN, workloads.scan(summed).medianMillis());
    }
    if (wants(Workload.W5) && table instanceof Table.Versioned versioned) {
      figures.accept(Figure.SCAN_OLD, workloads.scanOld(versioned).medianMillis());
    }
  }

  private void commit(Table table, Workloads workloads) throws Exception {
    if (wants(Workload.W2_MANY) && table instanceof Table.Shared shared) {
      figures.accept(Figure.COMMITS_MANY, workloads.commitTogether(shared));
    }
    if (wants(Workload.W2)) {
      Samples commits = workloads.commit();
      figures.accept(Figure.COMMIT, commits.medianMillis());
      figures.accept(Figure.COMMIT_P99, commits.percentileMillis(99));
      figures.accept(Figure.COMMITS_ONE, commits.perSecond());
    }
    if (wants(Workload.W6) && table instanceof TidemarkTable source) {
      Samples waits = workloads.follow(source);
      figures.accept(Figure.LIVE, waits.medianMillis());
      figures.accept(Figure.LIVE_P99, waits.percentileMillis(99));
    }
  }

  private boolean wants(Workload workload) {
    return plan.workloads.contains(workload);
  }
}
