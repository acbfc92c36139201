package io.tidemark.schemas.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a file of rows strictly, drops a byte order mark, and measures each row so that one that
 * never ends can be stopped. The JDK's reader cannot say where malformed bytes are, since it drops
 * what it decoded ahead of them.
 */
public abstract class StrictReader extends Reader {
  /** Leaves room for the largest row that a table stores, with every character escaped. */
  public static final int LONGEST_ROW = 3 * 1024 * 1024;

  protected static final int BYTE_ORDER_MARK = 0xFEFF;

  private final InputStream in;
  private final ByteBuffer bytes = ByteBuffer.allocate(16 * 1024).limit(0);
  private final CharBuffer chars = CharBuffer.allocate(16 * 1024).limit(0);
  private @Nullable CharsetDecoder decoder;
  private boolean ended;
  private long line = 1;
  private long column = 1;
  private char previous;
  private long rowLine = 1;
  private long rowLength;

  protected StrictReader(InputStream in) {
    this.in = in;
  }

  /** The encoding of a file that starts with these bytes. */
  protected abstract Charset charset(ByteBuffer start);

  /** The error for bytes that are no character. */
  protected abstract RuntimeException malformed(long line, long column, Charset charset);

  /** Throws if the row that starts on this line may not be this long. */
  protected abstract void checkRow(long firstLine, long length);

  /** Notes that everything before this line has been dealt with. */
  public final void beginRow(long firstLine) {
    rowLine = firstLine;
    rowLength = 0;
  }

  /** The line of the next character. */
  public final long line() {
    return line;
  }

  @Override
  public final int read(char[] buffer, int offset, int length) throws IOException {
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
    checkRow(rowLine, rowLength);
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
      decoder = charset(bytes.asReadOnlyBuffer()).newDecoder();
    }
    CoderResult result = decoder.decode(bytes, chars.clear(), ended);
    chars.flip();
    if (result.isError() && !chars.hasRemaining()) {
      throw malformed(line, column, decoder.charset());
    } else if (first && chars.hasRemaining() && chars.get(0) == BYTE_ORDER_MARK) {
      chars.get();
    }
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
  public void close() throws IOException {
    in.close();
  }
}
