package io.tidemark.schemas.type;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** Writes JSON values as text. */
public final class JsonText {
  public static final JsonFactory FACTORY = new JsonFactory();

  private JsonText() {}

  /** Writes one value. */
  @FunctionalInterface
  public interface Content {
    void write(JsonGenerator out) throws IOException;
  }

  public static String of(Content content) {
    try {
      return write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The value at which the parser stands, without spaces and with its numbers as written. */
  public static String compact(JsonParser in) throws IOException {
    return write(out -> copy(in, out));
  }

  /**
   * Copies the value at which the parser stands. Numbers keep their spelling, and so every digit.
   */
  public static void copy(JsonParser in, JsonGenerator out) throws IOException {
    int depth = 0;
    do {
      JsonToken token = in.currentToken();
      if (token.isNumeric()) {
        out.writeNumber(in.getText());
      } else {
        out.copyCurrentEvent(in);
      }
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    } while (depth > 0 && in.nextToken() != null);
  }

  public static String write(Content content) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      content.write(out);
    }
    return text.toString();
  }
}
