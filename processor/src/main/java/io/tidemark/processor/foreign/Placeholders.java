package io.tidemark.processor.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.schemas.type.Bytes;
import java.util.Arrays;
import java.util.Base64;
import java.util.Set;
import java.util.UUID;

/** What Debezium sends for a large value that an update left alone, in the shape of each type. */
final class Placeholders {
  private static final String TEXT = "__debezium_unavailable_value";
  private static final byte[] BYTES = TEXT.getBytes(UTF_8);

  /** Text and bytes; arrays of those, of UUIDs and of integers; and an hstore. */
  private static final Set<Object> DECODED =
      Set.of(
          TEXT,
          new Bytes(BYTES),
          arrayOf(TEXT),
          arrayOf(Base64.getEncoder().encodeToString(BYTES)),
          arrayOf(UUID.nameUUIDFromBytes(BYTES).toString()),
          Arrays.toString(BYTES).replace(" ", ""),
          "{\"" + TEXT + "\":\"" + TEXT + "\"}");

  private Placeholders() {}

  /** Takes a value as a {@link Struct} gives it. */
  static boolean match(Object value) {
    return DECODED.contains(value);
  }

  private static String arrayOf(String item) {
    return "[\"" + item + "\"]";
  }
}
