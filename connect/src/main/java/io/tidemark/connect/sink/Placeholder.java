package io.tidemark.connect.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What Debezium sends for a large value that an update left alone, in the shape of each type. */
final class Placeholder {
  private final String text;
  private final byte[] bytes;

  /** As text, as bytes in JSON, and in an array of UUIDs. */
  private final Set<String> spellings;

  Placeholder(String text) {
    this.text = text;
    bytes = text.getBytes(UTF_8);
    spellings =
        Set.of(
            text,
            Base64.getEncoder().encodeToString(bytes),
            UUID.nameUUIDFromBytes(bytes).toString());
  }

  /** Takes a value as {@link JsonValues} spells it. */
  boolean matches(@Nullable Object value) {
    if (value instanceof String string) {
      return spellings.contains(string);
    } else if (value instanceof byte[] array) {
      return Arrays.equals(array, bytes);
    } else if (value instanceof List<?> items) {
      return (items.size() == 1 && matches(items.get(0))) || holdsBytes(items);
    }
    return value instanceof Map<?, ?> map && map.size() == 1 && map.containsKey(text);
  }

  private boolean holdsBytes(List<?> items) {
    return items.size() == bytes.length
        && IntStream.range(0, bytes.length)
            .allMatch(i -> items.get(i) instanceof Number number && number.longValue() == bytes[i]);
  }
}
