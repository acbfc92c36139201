package io.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher through a link, in a checkout whose java and mvn only say what they got. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir Path temp;
  private Path checkout;

  @BeforeEach
  void install() throws IOException {
    checkout = Files.createDirectories(temp.resolve("my checkout")).toRealPath();
    Files.createFile(checkout.resolve("pom.xml"));
    executable(checkout.resolve("tidemark"), Files.readString(Path.of("..", "tidemark")));
    Files.createSymbolicLink(temp.resolve("link"), Path.of("my checkout", "tidemark"));
    tool("mvn", "mkdir -p cli/target && touch cli/target/tidemark.jar");
    tool(
        "java",
        "[ \"$1\" = -fullversion ] && echo \"java full version \\\"$VERSION\\\"\" || printf '[%s]' \"$@\"");
  }

  @Test
  void buildsOnlyWhenASourceIsNewer() throws Exception {
    Path jar = checkout.resolve("cli/target/tidemark.jar");
    assertThat(launch(Map.of())).contains("Building").endsWith("[-jar][" + jar + "][sql][a  *]");
    assertThat(launch(Map.of())).doesNotContain("Building");
    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    assertThat(launch(Map.of())).contains("Building");
  }

  @Test
  void theUsersOptionsComeLastAndTheirCollectorIsTheOnlyOne() throws Exception {
    assertThat(launch(Map.of("JAVA_OPTS", "-Xmx1g  -XX:+UseZGC")))
        .contains("[-Xmx1g][-XX:+UseZGC][-jar]")
        .containsOnlyOnce("GC]");
  }

  @Test
  void onlyAJavaThatKnowsThemGetsTheNativeAccessFlags() throws Exception {
    assertThat(launch(Map.of("VERSION", "25+36"))).contains("[--enable-native-access=");
    assertThat(launch(Map.of("VERSION", "21.0.4"))).doesNotContain("-access=");
  }

  @Test
  void anUnpackedReleaseNeverBuilds() throws Exception {
    Files.delete(checkout.resolve("pom.xml"));
    assertThat(launch(Map.of())).contains("There is no tidemark.jar").doesNotContain("Building");
    Path jar = Files.createFile(checkout.resolve("tidemark.jar"));
    assertThat(launch(Map.of())).doesNotContain("Building").contains("[-jar][" + jar + "]");
  }

  @Test
  void saysWhatIsWrong() throws Exception {
    assertThat(launch(Map.of("VERSION", "1.8.0"))).contains("Java 17 or newer is needed");
    assertThat(launch(Map.of("JAVA_HOME", checkout.toString()))).contains("was not found");
    tool("mvn", "echo '[ERROR] no network'; exit 1");
    assertThat(launch(Map.of()))
        .contains("no network", "The build failed")
        .doesNotContain("[-jar]");
  }

  private String launch(Map<String, String> variables) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(temp.resolve("link").toString(), "sql", "a  *")
            .redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.put("PATH", temp.resolve("bin") + ":" + System.getenv("PATH"));
    environment.put("VERSION", "17.0.1");
    environment.putAll(variables);
    return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
  }

  private void tool(String name, String command) throws IOException {
    executable(Files.createDirectories(temp.resolve("bin")).resolve(name), "#!/bin/sh\n" + command);
  }

  private static void executable(Path file, String text) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
  }
}
