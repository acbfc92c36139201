package io.tidemark.sql.access;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * A token as the server knows it. A token is 256 random bits, so a plain hash cannot be reversed by
 * guessing, and needs neither salt nor stretching.
 *
 * @param hash the token's SHA-256, in lower-case hexadecimal
 */
public record Grant(String name, Role role, String hash) {
  static String hashOf(String token) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256").digest(token.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  /** Takes the same time wherever the hashes differ. */
  boolean has(String other) {
    return MessageDigest.isEqual(
        hash.getBytes(StandardCharsets.US_ASCII), other.getBytes(StandardCharsets.US_ASCII));
  }

  @Override
  public String toString() {
    return name + " (" + role + ")";
  }
}
