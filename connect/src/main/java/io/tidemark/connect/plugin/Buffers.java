package io.tidemark.connect.plugin;

import java.nio.ByteBuffer;

/** Connect's BYTES come as an array or as a buffer. */
public final class Buffers {
  private Buffers() {}

  /** What remains in the buffer, which is left as it is. */
  public static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }
}
