package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.cli.output.Terminal;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Finds the commands by itself, so that a new one cannot go without help. */
class HelpTest {
  private static final Pattern ARGUMENT = Pattern.compile("'[^']*'|[^\\s)]+");

  static Stream<String> commands() {
    return family(root()).map(CommandSpec::qualifiedName);
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpHasExamplesOfTheCommandThatParse(String command) {
    Run run = Run.of(arguments(command + " --help"));
    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("\nExamples:\n");
    List<String> examples = run.out().split("\nExamples:\n", 2)[1].lines().toList();
    assertThat(examples).isNotEmpty().allMatch(example -> example.contains(command));
    for (String example : examples) {
      assertThat(root().parseArgs(arguments(example.substring(example.indexOf(command)))).errors())
          .as(example)
          .isEmpty();
    }
  }

  private static String[] arguments(String line) {
    return ARGUMENT
        .matcher(line)
        .results()
        .skip(1)
        .map(word -> word.group().replace("'", ""))
        .toArray(String[]::new);
  }

  private static Stream<CommandSpec> family(CommandLine command) {
    return Stream.concat(
        Stream.of(command.getCommandSpec()),
        command.getSubcommands().values().stream().flatMap(HelpTest::family));
  }

  private static CommandLine root() {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    return Main.command(
        new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false), Map.of());
  }
}
