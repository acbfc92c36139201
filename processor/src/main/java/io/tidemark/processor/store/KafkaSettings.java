package io.tidemark.processor.store;

import java.util.HashMap;
import java.util.Map;

/**
 * How to reach Kafka.
 *
 * @param common the bootstrap servers and the operator's own settings, for every client
 */
public record KafkaSettings(Map<String, String> common) {
  /** Room for a change that carries two of the largest rows, escaped as JSON. */
  public static final int LARGEST_RECORD = 8 << 20;

  /**
   * While no broker answers, an admin client adds a call for metadata after each backoff, and goes
   * through them all every time. At the other clients' backoff that takes a whole core.
   */
  static final int ADMIN_BACKOFF_MILLIS = 20;

  public Map<String, Object> admin() {
    return client(Map.of("retry.backoff.ms", ADMIN_BACKOFF_MILLIS), Map.of());
  }

  /** A client's settings. The operator's replace the tuning, and never what correctness needs. */
  public Map<String, Object> client(Map<String, ?> tuning, Map<String, ?> required) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("retry.backoff.ms", 2);
    settings.put("retry.backoff.max.ms", 200);
    // A frozen broker takes connections and never answers, and each client must outwait it.
    settings.put("request.timeout.ms", 5000);
    settings.put("socket.connection.setup.timeout.ms", 2000);
    settings.put("socket.connection.setup.timeout.max.ms", 5000);
    settings.put("default.api.timeout.ms", 15_000);
    settings.put("enable.metrics.push", false);
    settings.putAll(tuning);
    settings.putAll(common);
    settings.put("allow.auto.create.topics", false);
    settings.putAll(required);
    return settings;
  }

  /** Names no secret. */
  @Override
  public String toString() {
    return "Kafka at " + common.get("bootstrap.servers");
  }
}
