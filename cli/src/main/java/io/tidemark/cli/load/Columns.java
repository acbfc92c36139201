package io.tidemark.cli.load;

import io.tidemark.schemas.error.Suggestions;
import io.tidemark.schemas.type.DataType;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A table's columns in their order, found by the names that a file gives them. */
record Columns(Map<String, DataType> types) {
  private static final Pattern PUNCTUATION = Pattern.compile("[\\s\\h_-]+");

  /** Case and surrounding spaces never matter, and inner ones only between two such columns. */
  Optional<String> find(String name) {
    return only(name, Columns::fold)
        .or(() -> only(name, it -> PUNCTUATION.matcher(fold(it)).replaceAll("")));
  }

  private Optional<String> only(String name, UnaryOperator<String> form) {
    String wanted = form.apply(name);
    List<String> found =
        types.keySet().stream().filter(it -> form.apply(it).equals(wanted)).toList();
    return found.size() == 1
        ? Optional.of(found.get(0))
        : found.stream().filter(name::equals).findFirst();
  }

  String suggest(String name) {
    return Suggestions.didYouMean(name, types.keySet());
  }

  String names() {
    return String.join(", ", types.keySet().stream().limit(20).toList())
        + (types.size() > 20 ? ", ..." : "");
  }

  static String fold(String name) {
    return Normalizer.normalize(Spelling.bare(name), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }
}
