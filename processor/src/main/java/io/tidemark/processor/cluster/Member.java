package io.tidemark.processor.cluster;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * One run of a node.
 *
 * @param name the same from one run to the next
 * @param secretHash of the token that it made when it started, and shows to the other nodes
 */
public record Member(String name, String url, String secretHash, long startedMillis) {
  static String hash(String secret) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256").digest(secret.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JRE has SHA-256", e);
    }
  }

  /** Takes the same time wherever the hashes differ. */
  boolean hasSecretHash(String hash) {
    return MessageDigest.isEqual(
        secretHash.getBytes(StandardCharsets.UTF_8), hash.getBytes(StandardCharsets.UTF_8));
  }
}
