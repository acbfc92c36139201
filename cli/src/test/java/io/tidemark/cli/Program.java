package io.tidemark.cli;

import static org.awaitility.Awaitility.await;

import io.tidemark.client.Client;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command as a real process. Closing it is {@code kill -9}. */
final class Program implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(90);

  private static final Pattern READY = Pattern.compile("ready at (\\S+)\\n");

  private final Process process;
  private final Path output;

  private Program(Process process, Path output) {
    this.process = process;
    this.output = output;
  }

  /** Runs in {@code home}, with its temporary files in {@code home/tmp}. */
  static Program start(Path home, String... args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(home.resolve("tmp")));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(args));
    Path output = Files.createTempFile(home, "output", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("TIDEMARK_"));
    return new Program(builder.start(), output);
  }

  /** A server on free ports and {@code home/tidemark-data}, once it is ready. */
  static Program server(Path home) throws IOException {
    Program server = start(home, "server", "--port", "0", "--kafka-port", "0", "--shards", "3");
    try {
      await()
          .atMost(PATIENCE)
          .until(() -> READY.matcher(server.output()).find() || !server.process.isAlive());
      server.url();
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  String url() {
    Matcher ready = READY.matcher(output());
    if (!ready.find()) {
      throw new IllegalStateException("The server did not start: " + output());
    }
    return ready.group(1);
  }

  Client client() {
    return Client.of(URI.create(url()));
  }

  /** Standard output and standard error so far. */
  String output() {
    try {
      return Files.readString(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int exitStatus() {
    await().atMost(PATIENCE).until(() -> !process.isAlive());
    return process.exitValue();
  }

  /** Sends SIGTERM, and returns the exit status. */
  int terminate() {
    process.destroy();
    return exitStatus();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
