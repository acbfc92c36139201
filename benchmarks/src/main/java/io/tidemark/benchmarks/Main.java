package io.tidemark.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "benchmarks/run",
    description = "Measures each system in turn, checks its answers, and prints the comparison.",
    showDefaultValues = true,
    sortOptions = false)
final class Main implements Callable<Integer> {
  private static final int FEWEST_ROWS = 1_000;

  @Option(names = "--systems", split = ",", paramLabel = "NAME", description = "Which to run.")
  Set<Entrant> entrants = EnumSet.allOf(Entrant.class);

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      description = "Which to run. W1A always does, as it fills the table.")
  Set<Workload> workloads = EnumSet.allOf(Workload.class);

  @Option(names = "--rows", paramLabel = "N", description = "The table's size.")
  int rows = 1_000_000;

  @Option(names = "--large-rows", paramLabel = "N", description = "Its size in SCALE_ROWS.")
  int largeRows = 10_000_000;

  @Option(names = "--tables", paramLabel = "N", description = "Tables and streams in SCALE_TABLES.")
  int tables = 1_000;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "How long each of W2 to W6 is warmed up, and then measured.")
  double seconds = 4;

  @Option(names = "--tidemark", paramLabel = "FILE", description = "The tidemark command.")
  Path launcher = Path.of(System.getProperty("tidemark.launcher", "tidemark"));

  @Option(names = "--work-dir", paramLabel = "DIR", description = "Where data is kept meanwhile.")
  Path workDirectory = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(names = "--help", usageHelp = true, description = "Show this.")
  boolean help;

  private final long start = System.nanoTime();
  private final Report report = new Report();

  public static void main(String[] arguments) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (Math.min(rows, largeRows) < FEWEST_ROWS) {
      System.err.println("--rows and --large-rows must be at least " + FEWEST_ROWS + ".");
      return 2;
    }
    int status = 0;
    for (Entrant entrant : EnumSet.copyOf(entrants)) {
      // PostgreSQL may run as another user, who must be able to reach its data.
      Path directory =
          Files.createTempDirectory(
              workDirectory.toAbsolutePath(),
              "tidemark-benchmark",
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx--x--x")));
      try {
        measure(entrant, directory);
        delete(directory);
      } catch (Exception e) {
        System.err.println(entrant.title + " failed. Its data and logs are in " + directory + ".");
        e.printStackTrace(System.err);
        report.discard(entrant);
        status = 1;
      }
    }
    System.out.print(report.markdown());
    return status;
  }

  private void measure(Entrant entrant, Path directory) throws Exception {
    Round.Plan plan =
        new Round.Plan(
            workloads, rows, largeRows, tables, Duration.ofMillis((long) (seconds * 1e3)));
    try (Contender system = entrant.start(launcher.toAbsolutePath(), directory)) {
      Round round = new Round(system, plan, (figure, value) -> note(entrant, figure, value));
      round.run();
      if (entrant == Entrant.TIDEMARK) {
        round.scale((Tidemark) system);
      }
    }
  }

  private void note(Entrant entrant, Figure figure, double value) {
    report.add(entrant, figure, value);
    System.err.printf(
        "%4d s  %s: %s: %s%n",
        (System.nanoTime() - start) / 1_000_000_000,
        entrant.title,
        figure.title,
        Report.number(value));
  }

  private static void delete(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
