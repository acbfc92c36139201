package io.tidemark.processor.node;

import java.util.concurrent.atomic.AtomicInteger;

/** Nodes on the test run's broker, with three shards. */
public final class TestNode {
  private static final AtomicInteger PROJECTS = new AtomicInteger();

  private static final class Shared {
    static final Node NODE = start(config("tidemark"));

    static {
      TestKafka.beforeStop(NODE::close);
    }
  }

  private TestNode() {}

  /** The node of the project "tidemark". Tests share it, each in a schema of its own. */
  public static Node shared() {
    return Shared.NODE;
  }

  /** A project of its own, for a test that restarts its node, or sets the clock or the memory. */
  public static NodeConfig newProject() {
    return config("project" + PROJECTS.incrementAndGet());
  }

  /** Starts a node, which the caller closes, and waits until it is ready. */
  public static Node start(NodeConfig config) {
    Node node = Node.start(config);
    node.ready().join();
    return node;
  }

  private static NodeConfig config(String project) {
    return NodeConfig.of(project, TestKafka.bootstrapServers(), TestKafka.directory(project))
        .withShards(3);
  }
}
