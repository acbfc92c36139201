package io.tidemark.processor.work;

import java.util.Arrays;
import java.util.Comparator;

/** An encoded key and value. */
public record Entry(byte[] key, byte[] value) {
  public static final Comparator<Entry> BY_KEY = (a, b) -> Arrays.compareUnsigned(a.key, b.key);

  private static final int OVERHEAD = 72;

  /** Roughly the heap that the entry takes in a list. */
  public long heapBytes() {
    return (long) OVERHEAD + key.length + value.length;
  }
}
