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
    return write(
        out -> {
          int depth = 0;
          for (JsonToken token = in.currentToken(); ; token = in.nextToken()) {
            if (token.isNumeric()) {
              out.writeNumber(in.getText());
            } else {
              out.copyCurrentEvent(in);
            }
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (depth == 0) {
              return;
            }
          }
        });
  }

  public static String write(Content content) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      content.write(out);
    }
    return text.toString();
  }
}
