package io.tidemark.cli.load;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Decodes strictly, drops a byte order mark, and stops a row that never ends. Unlike the JDK's
 * reader, it gives out all the text before malformed bytes, and so can name their line.
 */
final class Decoder extends Reader {
  /** The most that the server takes. */
  private static final int LONGEST_ROW = 3 << 20;

  private final InputStream in;
  private final CharsetDecoder decoder;
  private final ByteBuffer bytes = ByteBuffer.allocate(1 << 14).limit(0);
  private final CharBuffer chars = CharBuffer.allocate(1 << 14).limit(0);
  private boolean started;
  private boolean ended;
  private long line = 1;
  private int column = 1;
  private char previous;
  private long rowLine = 1;
  private long rowLength;

  Decoder(InputStream in, Charset charset) {
    this.in = in;
    this.decoder = charset.newDecoder();
  }

  /** Notes that everything before this line has been dealt with. */
  void beginRow(long firstLine) {
    rowLine = firstLine;
    rowLength = 0;
  }

  /** The line of the next character. */
  long line() {
    return line;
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
    for (int i = offset; i < offset + count; i++) {
      char next = buffer[i];
      line += next == '\r' || (next == '\n' && previous != '\r') ? 1 : 0;
      column = next == '\r' || next == '\n' ? 1 : column + 1;
      previous = next;
    }
    rowLength += count;
    if (rowLength > LONGEST_ROW) {
      throw Cell.refuse(
          rowLine, 1, "The row is longer than 3 MiB. Look for a missing quote or line break.");
    }
    return count;
  }

  private void decode() throws IOException {
    bytes.compact();
    int wanted = bytes.remaining();
    int count = in.readNBytes(bytes.array(), bytes.position(), wanted);
    ended = count < wanted;
    bytes.position(bytes.position() + count).flip();
    CoderResult result = decoder.decode(bytes, chars.clear(), ended);
    chars.flip();
    if (result.isError() && !chars.hasRemaining()) {
      throw Cell.refuse(
          line,
          column,
          "The bytes of this character are not "
              + decoder.charset()
              + ". Name the file's encoding with --encoding, or save it as UTF-8.");
    } else if (!started && chars.hasRemaining() && chars.get(0) == '\uFEFF') {
      chars.get();
    }
    started = true;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
