package io.tidemark.processor.store;

import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.utils.Utils;

/** Which shard holds what. It is fixed when a project is created. */
public record Sharding(int count) {
  /** The name under which the project records this mapping. */
  public static final String HASH = "murmur2";

  public int ofKey(byte[] key) {
    return count == 1 ? 0 : Utils.toPositive(Utils.murmur2(key)) % count;
  }

  /** Where a table's version records are. */
  public int ofTable(long table) {
    return (int) (table % count);
  }

  public int ofRequest(String requestId) {
    return ofKey(requestId.getBytes(StandardCharsets.UTF_8));
  }
}
