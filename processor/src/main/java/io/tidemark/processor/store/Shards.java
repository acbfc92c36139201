package io.tidemark.processor.store;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.work.Health;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A project's shards, and the one fixed Kafka Streams topology that fills them from the journal.
 */
public final class Shards implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Shards.class);

  private final List<LocalShard> shards;
  private final RocksSettings rocks = new RocksSettings();
  private final LocalState state;
  private final Health health;
  private final KafkaStreams streams;

  /** Starts to restore and fill the shards of the project that the catalog describes. */
  public Shards(Catalog catalog, KafkaSettings kafka, LocalState state, Health health) {
    ProjectNames names = new ProjectNames(catalog.project().name());
    this.state = state;
    this.health = health;
    shards =
        IntStream.range(0, catalog.project().shards())
            .mapToObj(number -> new LocalShard(number, health))
            .toList();
    state.prepare(catalog);
    streams = new KafkaStreams(topology(names), settings(names, kafka));
    streams.setUncaughtExceptionHandler(this::onFailure);
    streams.setGlobalStateRestoreListener(new RestoreLog());
    streams.start();
  }

  public List<Shard> all() {
    return List.copyOf(shards);
  }

  /** Whether every shard has applied its part of a commit. */
  public boolean haveApplied(List<Long> sequences) {
    return shards.stream().allMatch(shard -> shard.applied() >= sequences.get(shard.number()));
  }

  /**
   * Whether a shard holds journal records that the catalog does not know. While nothing is being
   * written, that means that Kafka has lost commits.
   */
  public boolean areAheadOf(Catalog catalog) {
    return shards.stream()
        .anyMatch(shard -> shard.applied() > catalog.commit().sequences().get(shard.number()));
  }

  /** Makes the stores durable as of a commit that they have applied, and notes when. */
  public void checkpoint(Catalog applied) {
    shards.forEach(LocalShard::flush);
    state.mark(applied);
  }

  @Override
  public void close() {
    if (streams.close(Duration.ofSeconds(30))) {
      rocks.close();
    }
  }

  private Topology topology(ProjectNames names) {
    KeyValueBytesStoreSupplier supplier =
        new KeyValueBytesStoreSupplier() {
          @Override
          public String name() {
            return ShardStore.NAME;
          }

          @Override
          public KeyValueStore<Bytes, byte[]> get() {
            return new ShardStore(shards::get, rocks, health);
          }

          @Override
          public String metricsScope() {
            return "tidemark";
          }
        };
    return new Topology()
        .addSource(
            "journal",
            Serdes.ByteArray().deserializer(),
            Serdes.ByteArray().deserializer(),
            names.journal())
        .addProcessor("apply", () -> new JournalProcessor(shards::get, health), "journal")
        .addStateStore(
            Stores.keyValueStoreBuilder(supplier, Serdes.Bytes(), Serdes.ByteArray()), "apply");
  }

  private StreamsConfig settings(ProjectNames names, KafkaSettings kafka) {
    Map<String, Object> tuning = new HashMap<>();
    tuning.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1000);
    // Journal records are large, so few may be held at once.
    tuning.put(StreamsConfig.consumerPrefix("max.poll.records"), 32);
    tuning.put(StreamsConfig.restoreConsumerPrefix("max.poll.records"), 5000);
    // Streams would give up for good after five minutes without Kafka.
    tuning.put(StreamsConfig.TASK_TIMEOUT_MS_CONFIG, Duration.ofDays(365).toMillis());
    tuning.put("buffered.records.per.partition", 16);
    tuning.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    tuning.put(StreamsConfig.producerPrefix("batch.size"), 256 << 10);
    tuning.put(StreamsConfig.producerPrefix("compression.type"), "lz4");
    return new StreamsConfig(
        kafka.client(
            tuning,
            Map.of(
                StreamsConfig.APPLICATION_ID_CONFIG,
                names.application(),
                StreamsConfig.STATE_DIR_CONFIG,
                state.stores().toString(),
                StreamsConfig.PROCESSING_GUARANTEE_CONFIG,
                StreamsConfig.EXACTLY_ONCE_V2,
                StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG,
                true,
                // A restarted node takes its own place at once, not after a session's timeout.
                StreamsConfig.mainConsumerPrefix("group.instance.id"),
                names.application(),
                StreamsConfig.producerPrefix("max.request.size"),
                KafkaSettings.LARGEST_RECORD)));
  }

  private StreamThreadExceptionResponse onFailure(Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof FencedInstanceIdException) {
        health.stop(
            "Another server has started on this project, so this one has stopped. Run one server"
                + " for a project, or give each its own --project.",
            error);
      }
    }
    if (health.isRunning()) {
      LOG.error("The shards' topology failed", error);
      health.stop(
          "The shards can no longer be filled: " + error.getMessage() + ". Start the server again.",
          error);
    }
    return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }
}
