package io.tidemark.broker;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import kafka.server.ControllerServer;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.controller.ControllerRequestContext;
import org.apache.kafka.metadata.KRaftMetadataCache;
import scala.Option;

/**
 * Keeps the broker from starting while the metadata still shows its predecessor as leader. It would
 * resume that one's commits, lose its partitions when the controller catches up, take them for
 * deleted, and skip their markers: readers would then wait for those transactions for ever.
 */
final class CrashFence {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(10);

  private CrashFence() {}

  /** Starts the controller alone, and returns once it counts no broker as alive. */
  static void await(KafkaRaftServer server) {
    ControllerServer controller = controllerOf(server);
    controller.startup();
    KRaftMetadataCache metadata = controller.metadataCache();
    until(() -> controller.controller().isActive() && !metadata.currentImage().isEmpty());
    if (metadata.hasAliveBroker(BrokerSettings.NODE_ID)) {
      ControllerRequestContext request =
          new ControllerRequestContext(
              new RequestHeaderData(), KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
      controller.controller().unregisterBroker(request, BrokerSettings.NODE_ID).join();
      until(() -> !metadata.hasAliveBroker(BrokerSettings.NODE_ID));
    }
  }

  private static void until(BooleanSupplier condition) {
    long started = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - started > PATIENCE.toNanos()) {
        throw new IllegalStateException("Kafka's controller did not let go of the last broker");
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
