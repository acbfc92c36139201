package io.tidemark.broker;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import kafka.server.ControllerServer;
import kafka.server.KafkaRaftServer;
import scala.Option;

/**
 * Keeps the broker from starting while the metadata still shows its crashed predecessor as leader.
 * It would resume that one's commits, lose its partitions when the controller catches up, take them
 * for deleted, and skip their markers: readers would then wait for those transactions for ever.
 */
final class CrashFence {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(10);

  private CrashFence() {}

  /** Starts the controller alone, and returns once it counts no broker as alive. */
  static void await(KafkaRaftServer server) {
    ControllerServer controller = controllerOf(server);
    controller.startup();
    long started = System.nanoTime();
    while (controller.metadataCache().currentImage().isEmpty()
        || controller.metadataCache().hasAliveBroker(BrokerSettings.NODE_ID)) {
      if (System.nanoTime() - started > PATIENCE.toNanos()) {
        throw new IllegalStateException("Kafka's controller did not fence the last broker");
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  /** Kafka offers no way to start its two roles apart. Starting one twice does nothing. */
  private static ControllerServer controllerOf(KafkaRaftServer server) {
    try {
      Field field = KafkaRaftServer.class.getDeclaredField("controller");
      field.setAccessible(true);
      return (ControllerServer) ((Option<?>) field.get(server)).get();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This release of Kafka keeps its controller elsewhere", e);
    }
  }
}
