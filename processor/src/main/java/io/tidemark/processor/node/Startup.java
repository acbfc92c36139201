package io.tidemark.processor.node;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.Published;
import io.tidemark.processor.commit.ProjectLog;
import io.tidemark.processor.commit.Writer;
import io.tidemark.processor.feed.Feeds;
import io.tidemark.processor.foreign.ForeignTopics;
import io.tidemark.processor.read.Snapshots;
import io.tidemark.processor.retention.JournalTrimmer;
import io.tidemark.processor.retention.Retention;
import io.tidemark.processor.store.LocalState;
import io.tidemark.processor.store.Shards;
import io.tidemark.processor.stream.Groups;
import io.tidemark.processor.topic.BuiltInRegistry;
import io.tidemark.processor.topic.Reachability;
import io.tidemark.processor.topic.RegistryBinding;
import io.tidemark.processor.topic.Topics;
import io.tidemark.processor.transaction.Definitions;
import io.tidemark.processor.transaction.Transactions;
import io.tidemark.processor.work.Health;
import io.tidemark.processor.work.Waiting;
import io.tidemark.processor.work.Workspace;
import io.tidemark.schemas.error.TidemarkException;
import io.tidemark.schemas.registry.RegistrySettings;
import io.tidemark.schemas.registry.RestRegistry;
import io.tidemark.schemas.registry.SchemaRegistry;
import io.tidemark.schemas.type.Times;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds a node's parts in order, and takes them down in reverse. */
final class Startup implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Startup.class);

  private final NodeConfig config;
  private final Health health;
  private final Published published;
  private final Supplier<Workspace> workspaces;
  private final MeterRegistry meters;
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private volatile String stage;

  Startup(
      NodeConfig config,
      Health health,
      Published published,
      Supplier<Workspace> workspaces,
      MeterRegistry meters) {
    this.meters = meters;
    this.config = config;
    this.health = health;
    this.published = published;
    this.workspaces = workspaces;
    stage = "connecting to " + config.kafka();
  }

  /** What the node is doing, to follow "The server is". */
  String stage() {
    return stage;
  }

  /** Returns once statements can run. */
  Engine run() {
    Admin admin =
        Admin.create(
            config
                .kafka()
                .client(
                    Map.of("request.timeout.ms", 15_000, "default.api.timeout.ms", 15_000),
                    Map.of()));
    closers.push(() -> admin.close(Duration.ZERO));
    Topics topics = new Topics(admin);
    Groups groups = new Groups(admin);
    ProjectLog log = new ProjectLog(config.kafka(), config.names(), topics, health);
    closers.push(log::close);
    published.publish(openProject(log));

    stage = "bringing its shards up to date from Kafka";
    Shards shards = startShards(published.catalog());
    Reachability kafka = new Reachability(config.kafka());
    closers.push(kafka::close);
    Writer writer =
        new Writer(log, published, shards.all(), config.clock(), health, kafka, workspaces, meters);
    closers.push(writer::close);
    SchemaRegistry registry = bindRegistry(writer);
    ForeignTopics foreign = new ForeignTopics(config.kafka(), topics, registry, published);
    closers.push(foreign::close);
    Snapshots snapshots =
        new Snapshots(published, shards.all(), config.clock(), health, foreign::scan);
    Definitions definitions = new Definitions(writer, topics, groups, registry);
    Transactions transactions =
        new Transactions(snapshots, writer, definitions, published, topics, groups, health);
    Feeds feeds = new Feeds(published);
    Retention retention = new Retention(snapshots, writer, feeds);
    JournalTrimmer trimmer = new JournalTrimmer(config.names(), groups, topics);

    Chores chores = new Chores(health, workspaces);
    closers.push(chores::close);
    chores.every(Duration.ofMillis(500), "Probing Kafka", workspace -> kafka.probe(health));
    chores.every(Duration.ofMillis(50), "Watching foreign topics", workspace -> foreign.watch());
    chores.every(Duration.ofSeconds(1), "Following consumer groups", transactions::followGroups);
    chores.every(Duration.ofSeconds(5), "Trimming the journal", workspace -> trimmer.trim());
    chores.every(Duration.ofSeconds(10), "Expiry", retention::expireAll);
    chores.every(
        Duration.ofHours(1), Duration.ofDays(1), "Forgetting deletes", retention::forgetDeletes);
    chores.every(Duration.ofSeconds(10), "Repairing topics", workspace -> definitions.repair());
    chores.every(
        Duration.ofMinutes(10),
        "Checkpointing the stores",
        workspace -> shards.checkpoint(published.catalog()));
    return new Engine(snapshots, writer, transactions, feeds, foreign, retention, registry);
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  private SchemaRegistry bindRegistry(Writer writer) {
    stage = "checking its schema registry";
    RegistrySettings outside = config.registry();
    SchemaRegistry registry =
        outside == null ? new BuiltInRegistry(writer) : new RestRegistry(outside);
    try {
      new RegistryBinding(registry, writer).bind();
      return registry;
    } catch (TidemarkException e) {
      health.check();
      throw health.stop("The project cannot use this schema registry. " + e.getMessage(), e);
    }
  }

  /** Keeps trying, since Kafka may simply be starting too. */
  private Catalog openProject(ProjectLog log) {
    while (true) {
      health.check();
      try {
        return log.open(config.shards(), Times.micros(config.clock().instant()));
      } catch (KafkaException | TidemarkException e) {
        health.check();
        Throwable cause = e.getCause() == null ? e : e.getCause();
        stage = "waiting for " + config.kafka() + " (" + cause.getMessage() + ")";
        LOG.warn("The server is {}.", stage);
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
      }
    }
  }

  private Shards startShards(Catalog catalog) {
    LocalState state = new LocalState(config.stateDirectory(), config.clock());
    while (true) {
      Shards shards = new Shards(catalog, config.kafka(), state, health);
      closers.push(shards::close);
      new Waiting().until(() -> shards.haveApplied(catalog.commit().sequences()), health::check);
      if (!shards.areAheadOf(catalog)) {
        return shards;
      } else if (!state.distrust()) {
        throw health.stop(
            "The shards' topics hold commits that the catalog's does not, so Kafka has lost"
                + " records, as a power cut can make it do without fsync. Restore a backup.",
            new IllegalStateException("The shards are ahead of the catalog"));
      }
      closers.pop().run();
    }
  }
}
