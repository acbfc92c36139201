package io.tidemark.sql.load;

import io.tidemark.schemas.text.StrictReader;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** The text of a load's body, which is UTF-8 or UTF-16. */
final class TextInput extends StrictReader {
  private final ReaderMemory memory;

  TextInput(InputStream in, ReaderMemory memory) {
    super(in);
    this.memory = memory;
  }

  /** UTF-16 shows by its byte order mark, or by the zero byte of an ASCII character. */
  @Override
  protected Charset charset(ByteBuffer bytes) {
    int start = bytes.remaining() < 2 ? -1 : Short.toUnsignedInt(bytes.getShort(0));
    if (start == BYTE_ORDER_MARK || (start > 0 && start < 0x80)) {
      return StandardCharsets.UTF_16BE;
    }
    return start == 0xFFFE || (start > 0 && (start & 0x80FF) == 0)
        ? StandardCharsets.UTF_16LE
        : StandardCharsets.UTF_8;
  }

  @Override
  protected RuntimeException malformed(long line, long column, Charset charset) {
    return BadRow.at(
        BadRow.position(line, column),
        "The bytes here are not valid " + charset + ". Save the file as UTF-8, uncompressed.");
  }

  @Override
  protected void checkRow(long firstLine, long length) {
    if (length > LONGEST_ROW) {
      throw BadRow.at(BadRow.position(firstLine, 1), BadRow.tooLong());
    }
    memory.rowReaches(length);
  }

  /** The body belongs to the request. */
  @Override
  public void close() {}
}
