package io.tidemark.sql.load;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Decodes UTF-8 or UTF-16 strictly, and stops a row that never ends. The JDK's reader cannot say
 * where malformed bytes are, since it drops what it decoded ahead of them.
 */
final class TextInput extends Reader {
  private static final int BYTE_ORDER_MARK = 0xFEFF;

  private final InputStream in;
  private final ReaderMemory memory;
  private final ByteBuffer bytes = ByteBuffer.allocate(16 * 1024).limit(0);
  private final CharBuffer chars = CharBuffer.allocate(16 * 1024).limit(0);
  private @Nullable CharsetDecoder decoder;
  private boolean ended;
  private long line = 1;
  private long column = 1;
  private char previous;
  private long rowLine = 1;
  private long rowLength;

  TextInput(InputStream in, ReaderMemory memory) {
    this.memory = memory;
    this.in = in;
  }

  /** Notes that the row before this line is complete. */
  void beginRow(long firstLine) {
    rowLine = firstLine;
    rowLength = 0;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    while (!chars.hasRemaining()) {
      if (ended && !bytes.hasRemaining()) {
        return -1;
      }
      decode();
    }
    int count = Math.min(length, chars.remaining());
    chars.get(buffer, offset, count);
    advance(buffer, offset, offset + count);
    rowLength += count;
    if (rowLength > BadRow.LONGEST) {
      throw BadRow.at(BadRow.position(rowLine, 1), BadRow.tooLong());
    }
    memory.rowReaches(rowLength);
    return count;
  }

  private void decode() throws IOException {
    bytes.compact();
    int wanted = bytes.remaining();
    int count = in.readNBytes(bytes.array(), bytes.position(), wanted);
    ended = count < wanted;
    bytes.position(bytes.position() + count).flip();
    boolean first = decoder == null;
    if (decoder == null) {
      decoder = charset().newDecoder();
    }
    CoderResult result = decoder.decode(bytes, chars.clear(), ended);
    chars.flip();
    if (result.isError() && !chars.hasRemaining()) {
      throw BadRow.at(
          BadRow.position(line, column),
          "The bytes here are not valid "
              + decoder.charset()
              + ". Save the file as UTF-8, uncompressed.");
    } else if (first && chars.hasRemaining() && chars.get(0) == BYTE_ORDER_MARK) {
      chars.get();
    }
  }

  /** UTF-16 shows by its byte order mark, or by the zero byte of an ASCII character. */
  private Charset charset() {
    int start = bytes.remaining() < 2 ? -1 : Short.toUnsignedInt(bytes.getShort(0));
    if (start == BYTE_ORDER_MARK || (start > 0 && start < 0x80)) {
      return StandardCharsets.UTF_16BE;
    }
    return start == 0xFFFE || (start > 0 && (start & 0x80FF) == 0)
        ? StandardCharsets.UTF_16LE
        : StandardCharsets.UTF_8;
  }

  private void advance(char[] text, int from, int to) {
    column += to - from;
    for (int i = from; i < to; i++) {
      char next = text[i];
      if (next <= '\r' && (next == '\r' || next == '\n')) {
        line += next == '\n' && (i == from ? previous : text[i - 1]) == '\r' ? 0 : 1;
        column = (long) to - i;
      }
    }
    previous = to > from ? text[to - 1] : previous;
  }

  @Override
  public void close() {}
}
