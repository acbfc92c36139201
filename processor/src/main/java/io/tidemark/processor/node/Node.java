package io.tidemark.processor.node;

import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.CatalogObject;
import io.tidemark.processor.catalog.Published;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.feed.Feed;
import io.tidemark.processor.foreign.ForeignTopics;
import io.tidemark.processor.read.Snapshot;
import io.tidemark.processor.transaction.Locks;
import io.tidemark.processor.transaction.Transaction;
import io.tidemark.processor.work.Health;
import io.tidemark.processor.work.Limit;
import io.tidemark.processor.work.Limits;
import io.tidemark.processor.work.MemoryPool;
import io.tidemark.processor.work.Workspace;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.registry.SchemaRegistry;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running copy of the engine: the writer, the shards and their chores. */
public final class Node implements Database, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  private final NodeConfig config;
  private final MemoryPool memory;
  private final CompositeMeterRegistry meters = new CompositeMeterRegistry();
  private final Health health = new Health();
  private final Published published = new Published();
  private final CompletableFuture<Engine> engine = new CompletableFuture<>();
  private final Startup startup;
  private final Thread starter = new Thread(this::startUp, "tidemark-start");

  private Node(NodeConfig config) {
    this.config = config;
    memory = new MemoryPool(config.limits().of(Limit.WORKING_MEMORY));
    memory.bindTo(meters);
    startup = new Startup(config, health, published, this::workspace, meters);
  }

  /** Returns at once, while the node recovers from Kafka in the background. */
  public static Node start(NodeConfig config) {
    Node node = new Node(config);
    node.starter.setDaemon(true);
    node.starter.start();
    return node;
  }

  /** Completes when statements can run, or fails if the node stops first. */
  public CompletableFuture<Void> ready() {
    return engine.thenAccept(started -> {});
  }

  /** Completes, with a message for people, if the node stops for good. */
  public CompletableFuture<String> failure() {
    return health.failure().copy();
  }

  @Override
  public Optional<String> problem() {
    return health
        .problem()
        .or(
            () ->
                engine.isDone()
                    ? engine.join().writer().problem()
                    : Optional.of("The server is " + startup.stage() + ". Retry shortly."));
  }

  @Override
  public Catalog catalog() {
    running();
    return published.catalog();
  }

  @Override
  public Workspace workspace() {
    return new Workspace(memory, config.stateDirectory().resolve("spill"), config.limits());
  }

  @Override
  public Limits limits() {
    return config.limits();
  }

  @Override
  public CompositeMeterRegistry meters() {
    return meters;
  }

  @Override
  public Snapshot snapshot(Workspace workspace) {
    return running().snapshots().open(workspace);
  }

  @Override
  public Transaction begin(Locks locks, Workspace workspace) {
    return running().transactions().begin(locks, workspace);
  }

  @Override
  public Feed feed(Table table, long after, Runnable wake) {
    return running().feeds().open(table, after, wake);
  }

  @Override
  public ForeignTopics foreign() {
    return running().foreign();
  }

  @Override
  public Subscription onCommit(Runnable listener) {
    published.subscribe(listener);
    return () -> published.unsubscribe(listener);
  }

  @Override
  public boolean isInUse(CatalogObject object) {
    Engine parts = running();
    return !parts.feeds().positions(object.id()).isEmpty()
        || parts.transactions().isWaitedFor(object.id());
  }

  @Override
  public void compact(Table table, Workspace workspace) {
    running().retention().compact(table, workspace);
  }

  @Override
  public SchemaRegistry registry() {
    return running().registry();
  }

  @Override
  public synchronized void close() {
    health.beginClosing();
    if (!engine.isDone()) {
      // It may be waiting for a Kafka that is not there.
      starter.interrupt();
    }
    engine.handle((started, error) -> true).join();
    startup.close();
  }

  private Engine running() {
    problem()
        .ifPresent(
            reason -> {
              throw ErrorCode.UNAVAILABLE.error(reason);
            });
    return engine.join();
  }

  private void startUp() {
    try {
      engine.complete(startup.run());
    } catch (RuntimeException | Error e) {
      if (health.isRunning()) {
        LOG.debug("The node could not start", e);
        Throwable cause = e.getCause() == null ? e : e.getCause();
        health.stop("The node could not start: " + cause.getMessage(), e);
      }
      engine.completeExceptionally(ErrorCode.UNAVAILABLE.error(health.problem().orElseThrow(), e));
    }
  }
}
