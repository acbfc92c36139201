package io.tidemark.schemas.type;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** The conversions to the types that hold text. */
final class TextCasts {

  private TextCasts() {}

  static String toText(Object value, DataType to) {
    String text = spell(value, to);
    if (!Values.isUnicode(text)) {
      throw Casts.invalid(text, to, "It holds half of a surrogate pair. Use valid Unicode.");
    }
    int limit = to.precision();
    if (limit > 0 && text.length() > limit) {
      int length = text.codePointCount(0, text.length());
      if (length > limit) {
        throw Casts.invalid(
            text, to, "It has " + length + " characters. Use at most " + limit + ".");
      }
    }
    return text;
  }

  /** JSON is checked, and kept as it was written. */
  static String toJson(Object value) {
    String text = toText(value, DataType.JSON);
    String advice = "Use one JSON value, such as {\"a\": 1}, [1] or \"text\".";
    try (JsonParser parser = JsonText.FACTORY.createParser(text)) {
      if (parser.nextToken() != null && parser.skipChildren().nextToken() == null) {
        return text;
      }
    } catch (IOException malformed) {
      throw Casts.invalid(value, DataType.JSON, advice);
    }
    throw Casts.invalid(value, DataType.JSON, advice);
  }

  private static String spell(Object value, DataType to) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof Number number) {
      return Values.text(number);
    } else if (value instanceof Bytes bytes) {
      try {
        return StandardCharsets.UTF_8
            .newDecoder()
            .decode(ByteBuffer.wrap(bytes.array()))
            .toString();
      } catch (CharacterCodingException malformed) {
        throw Casts.invalid(value, to, "These bytes are not UTF-8. Use hex() or base64().");
      }
    }
    return Values.text(value);
  }
}
