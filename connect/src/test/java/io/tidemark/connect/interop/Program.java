package io.tidemark.connect.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.connect.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * An outside program. One that is missing fails the test, and never skips it.
 *
 * @param remedy how to install it
 */
record Program(List<String> command, String remedy) {
  Program with(String... arguments) {
    return new Program(Stream.concat(command.stream(), Arrays.stream(arguments)).toList(), remedy);
  }

  /** Fails with the remedy unless the program runs with these arguments. */
  Program checkedBy(String... arguments) throws InterruptedException {
    try {
      with(arguments).lines();
      return this;
    } catch (IOException | AssertionError e) {
      throw new AssertionError("'" + command.get(0) + "' does not work here. " + remedy, e);
    }
  }

  List<String> lines() throws IOException, InterruptedException {
    return lines("");
  }

  List<String> lines(String input) throws IOException, InterruptedException {
    return new String(run(input.getBytes(UTF_8)), UTF_8).lines().toList();
  }

  /** What it prints. It must succeed. */
  byte[] run(byte[] input) throws IOException, InterruptedException {
    Path in = Files.write(Files.createTempFile("tidemark", ".in"), input);
    Path out = Files.createTempFile("tidemark", ".out");
    Path errors = Files.createTempFile("tidemark", ".err");
    try {
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(in.getParent().toFile())
              .redirectInput(in.toFile())
              .redirectOutput(out.toFile())
              .redirectError(errors.toFile());
      // A developer's own PGHOST or PGOPTIONS must not reach the test's database.
      builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
      Process process = builder.start();
      try {
        boolean ended = process.waitFor(Worker.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(ended && process.exitValue() == 0)
            .withFailMessage(
                "%s %s:%n%s",
                command, ended ? "failed" : "hung", new String(Files.readAllBytes(errors), UTF_8))
            .isTrue();
      } finally {
        process.destroyForcibly();
      }
      return Files.readAllBytes(out);
    } finally {
      for (Path file : List.of(in, out, errors)) {
        Files.delete(file);
      }
    }
  }
}
