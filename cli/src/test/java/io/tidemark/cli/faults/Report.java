package io.tidemark.cli.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A run's progress and figures, and the hangs and exits that it met. For any thread. */
final class Report {
  /** As in the logs of the brokers and the nodes. */
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT);

  private final Path directory;
  private final Map<String, Long> counts = new TreeMap<>();
  private final Map<String, List<Duration>> times = new TreeMap<>();
  private final List<String> problems = new ArrayList<>();

  Report(Path directory) {
    this.directory = directory;
  }

  void say(String line) {
    System.out.print(append("report.log", line));
  }

  /** Too much for the terminal, but needed to explain a violation. */
  void trace(String line) {
    append("requests.log", line);
  }

  synchronized void count(String what, long more) {
    counts.merge(what, more, Long::sum);
  }

  /** Notes the time that has passed since a {@link System#nanoTime}. */
  synchronized void time(String what, long since) {
    Duration time = Duration.ofNanos(System.nanoTime() - since);
    times.computeIfAbsent(what, key -> new ArrayList<>()).add(time);
    say("  " + what + ": " + seconds(time));
  }

  synchronized void problem(String problem) {
    problems.add(problem);
    say("PROBLEM: " + problem);
  }

  synchronized List<String> problems() {
    return List.copyOf(problems);
  }

  synchronized void summarize() {
    counts.forEach((what, count) -> say(what + ": " + count));
    times.forEach(
        (what, all) -> {
          List<Duration> sorted = all.stream().sorted().toList();
          say(
              what
                  + ": "
                  + sorted.size()
                  + " times, median "
                  + seconds(sorted.get(sorted.size() / 2))
                  + ", longest "
                  + seconds(sorted.get(sorted.size() - 1)));
        });
  }

  private static String seconds(Duration time) {
    return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }

  private synchronized String append(String file, String line) {
    String stamped = TIME.format(LocalTime.now(ZoneOffset.UTC)) + " " + line + "\n";
    try {
      Files.writeString(
          directory.resolve(file), stamped, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      return stamped;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
