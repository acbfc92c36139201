package io.tidemark.schemas.type;

import java.util.Arrays;
import java.util.Base64;

/** A BINARY value. Nobody changes the array once it is wrapped. */
public record Bytes(byte[] array) implements Comparable<Bytes> {
  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(array, other.array);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(array);
  }

  /** The value in base64. */
  @Override
  public String toString() {
    return Base64.getEncoder().encodeToString(array);
  }
}
