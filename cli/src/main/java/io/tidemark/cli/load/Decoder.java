package io.tidemark.cli.load;

import io.tidemark.schemas.text.StrictReader;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/** The text of the user's file, in an encoding that is known. */
final class Decoder extends StrictReader {
  private final Charset charset;

  Decoder(InputStream in, Charset charset) {
    super(in);
    this.charset = charset;
  }

  @Override
  protected Charset charset(ByteBuffer start) {
    return charset;
  }

  @Override
  protected RuntimeException malformed(long line, long column, Charset charset) {
    return Cell.refuse(
        line,
        (int) Math.min(column, Integer.MAX_VALUE),
        "The bytes of this character are not "
            + charset
            + ". Name the file's encoding with --encoding, or save it as UTF-8.");
  }

  @Override
  protected void checkRow(long firstLine, long length) {
    if (length > LONGEST_ROW) {
      throw Cell.refuse(
          firstLine, 1, "The row is longer than 3 MiB. Look for a missing quote or line break.");
    }
  }
}
