package io.tidemark.sql.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.tidemark.schemas.error.TidemarkException;
import io.tidemark.schemas.type.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FunctionsTest {
  static Stream<Arguments> examples() {
    return Functions.rows().stream()
        .filter(row -> !(row.code() instanceof Definition.External))
        .map(row -> arguments(row.example(), row.result()));
  }

  static Stream<Arguments> cases() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/functions.txt")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("--"))
        .map(line -> line.split(" *--> ?", 2))
        .map(parts -> arguments(parts[0], parts[1]));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"examples", "cases"})
  void gives(String expression, String expected) {
    try {
      assertThat(Values.text(Expressions.evaluate(expression).constant()))
          .as(expression)
          .isEqualTo(expected);
    } catch (TidemarkException e) {
      assertThat(expected).as("%s: %s", expression, e.getMessage()).startsWith("error " + e.code());
      assertThat(e.getMessage())
          .contains(expected.substring(("error " + e.code()).length()).strip());
    }
  }
}
