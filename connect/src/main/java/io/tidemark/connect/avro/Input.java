package io.tidemark.connect.avro;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** One record's Avro bytes. A damaged length fails here, before it can exhaust the heap. */
final class Input {
  /** Items and fields can take no bytes at all, so the record's size alone is no bound on them. */
  private static final int EMPTY_ITEMS = 1 << 17;

  private static final int ITEMS_A_BYTE = 4;

  /** Reads one item of an array or map. */
  interface Item {
    void read() throws IOException;
  }

  final BinaryDecoder avro;
  private final int size;
  private long itemsLeft;

  Input(byte[] record, int start) {
    size = record.length - start;
    itemsLeft = (long) ITEMS_A_BYTE * size + EMPTY_ITEMS;
    avro = DecoderFactory.get().binaryDecoder(record, start, size, null);
  }

  byte[] bytes() throws IOException {
    return fixed(avro.readLong());
  }

  String string() throws IOException {
    return new String(bytes(), StandardCharsets.UTF_8);
  }

  byte[] fixed(long length) throws IOException {
    if (length < 0 || length > size) {
      throw new IOException("a length is " + length);
    }
    byte[] bytes = new byte[(int) length];
    avro.readFixed(bytes);
    return bytes;
  }

  /** Notes one more item or field. */
  void count() throws IOException {
    if (itemsLeft-- == 0) {
      throw new IOException("it counts more items than it has room for");
    }
  }

  /** Arrays and maps are laid out alike. */
  void forEachItem(Item item) throws IOException {
    for (long count = avro.readLong(); count != 0; count = avro.readLong()) {
      if (count < 0) {
        // The block's size in bytes follows a negative count.
        avro.readLong();
      }
      for (long i = Math.abs(count); i != 0; i--) {
        count();
        item.read();
      }
    }
  }
}
