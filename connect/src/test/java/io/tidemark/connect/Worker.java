package io.tidemark.connect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.processor.node.TestKafka;
import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * A standalone Connect worker in a process of its own, which has Tidemark's code only from the
 * plugin archive. Closing it is {@code kill -9}. Its log is {@code worker.log} in its directory.
 */
public final class Worker implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofSeconds(90);
  public static final Path ARCHIVE = Path.of("target", "tidemark-connect.zip");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path home;
  private final String url;
  private final Process process;

  /** Returns before the worker is ready. */
  private Worker(Stream<String> classPath) throws IOException {
    home = Files.createTempDirectory(Path.of("target"), "worker").toAbsolutePath();
    unpack(home.resolve("plugins"));
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = "http://127.0.0.1:" + free.getLocalPort();
    }
    Files.writeString(
        home.resolve("worker.properties"),
        """
        key.converter=org.apache.kafka.connect.converters.ByteArrayConverter
        value.converter=org.apache.kafka.connect.converters.ByteArrayConverter
        offset.storage.file.filename=offsets
        offset.flush.interval.ms=500
        plugin.path=plugins,../test-plugins
        plugin.discovery=service_load
        """
            + ("listeners=" + url + "\nbootstrap.servers=" + TestKafka.bootstrapServers()));
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx384m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Duser.timezone=UTC",
                "-Dlogback.configurationFile=" + Worker.class.getResource("/logback-worker.xml"),
                "-cp",
                classPath.collect(Collectors.joining(File.pathSeparator)),
                "org.apache.kafka.connect.cli.ConnectStandalone",
                "worker.properties")
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("worker.log").toFile())
            .start();
  }

  /** A worker that has no Avro but the archive's. */
  public static Worker plain() throws IOException {
    return new Worker(libraries().filter(jar -> !new File(jar).getName().startsWith("avro-")));
  }

  /**
   * A worker that has the connectors among the tests' libraries. Behind those it has the clients of
   * Kafka 4.3, for a connector that needs a class which 4.4 has moved.
   */
  public static Worker withTestLibraries() throws IOException {
    return new Worker(Stream.concat(libraries(), Stream.of("../test-plugins/file/*")));
  }

  /** Waits for a condition, but no longer once a task has failed. */
  public ConditionFactory await() {
    return Awaitility.await()
        .atMost(PATIENCE)
        .failFast(
            () -> assertThat(home.resolve("worker.log")).content().doesNotContain("unrecoverable"));
  }

  /** Its working directory. */
  public Path home() {
    return home;
  }

  public void add(Map<String, String> connector) throws Exception {
    HttpResponse<String> reply = put("/connectors/" + connector.get("name") + "/config", connector);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(201);
  }

  public HttpResponse<String> put(String path, Map<String, String> body) throws Exception {
    await()
        .ignoreException(ConnectException.class)
        .until(() -> !process.isAlive() || send(to("/health")).statusCode() == 200);
    assertThat(process.isAlive()).as(Files.readString(home.resolve("worker.log"))).isTrue();
    return send(
        to(path)
            .header("Content-Type", "application/json")
            .PUT(BodyPublishers.ofString(new ObjectMapper().writeValueAsString(body))));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(URI.create(url + path));
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return http.send(request.build(), BodyHandlers.ofString());
  }

  private static Stream<String> libraries() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> entry.endsWith(".jar"))
        .filter(entry -> !new File(entry).getName().startsWith("tidemark"));
  }

  private static void unpack(Path directory) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(ARCHIVE))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = directory.resolve(entry.getName());
        if (!entry.isDirectory()) {
          Files.createDirectories(file.getParent());
          Files.copy(zip, file);
        }
      }
    }
  }
}
