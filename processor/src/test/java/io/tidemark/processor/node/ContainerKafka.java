package io.tidemark.processor.node;

import java.util.Locale;
import java.util.Map;
import org.testcontainers.kafka.KafkaContainer;

/** A class apart, because other modules have Testcontainers only with {@code -Pcontainers}. */
final class ContainerKafka {
  /** What the tests count on: no topic appears by itself, and nothing is slow to time out. */
  private static final Map<String, Object> SETTINGS =
      Map.of(
          "auto.create.topics.enable", false,
          "message.max.bytes", 8 << 20,
          "group.min.session.timeout.ms", 500,
          "group.coordinator.append.linger.ms", 0,
          "add.partitions.to.txn.retry.backoff.ms", 1,
          "log.initial.task.delay.ms", 5_000,
          "log.retention.check.interval.ms", 5_000,
          "transaction.abort.timed.out.transaction.cleanup.interval.ms", 1_000);

  private ContainerKafka() {}

  static TestKafka.Broker start(String image) {
    KafkaContainer container = new KafkaContainer(image);
    SETTINGS.forEach(
        (name, value) ->
            container.addEnv(
                "KAFKA_" + name.replace('.', '_').toUpperCase(Locale.ROOT), value.toString()));
    container.start();
    return new TestKafka.Broker(container.getBootstrapServers(), container::stop);
  }
}
