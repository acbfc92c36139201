package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @Test
  void runsTheQuickstartAndLeavesNothingBehind(@TempDir Path home) throws Exception {
    try (Program demo = Program.start(home, "demo")) {
      assertThat(demo.exitStatus()).as(demo::output).isZero();
      assertThat(demo.output())
          .contains("CREATE STREAM", "VERSION AS OF", "rows affected", "+---")
          .doesNotContain("Exception", "Error", "INFO");
    }
    assertThat(home.resolve("tmp")).isEmptyDirectory();
    assertThat(home.resolve("tidemark-data")).doesNotExist();
  }
}
