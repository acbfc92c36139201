package io.tidemark.cli.faults;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Every process of a run. None outlives it, even if the run is interrupted. */
final class Cluster implements AutoCloseable {
  private final Brokers brokers;
  private final List<Node> nodes = new ArrayList<>();
  private final Thread onExit = new Thread(() -> processes().forEach(Child::close));

  /** Starts nothing. */
  Cluster(Path directory, Ports ports, int nodeCount) throws Exception {
    brokers = new Brokers(directory, ports);
    for (int number = 0; number < nodeCount; number++) {
      nodes.add(
          new Node(directory.resolve("node-" + number), ports.take(), brokers.bootstrapServers()));
    }
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  Brokers brokers() {
    return brokers;
  }

  List<Node> nodes() {
    return nodes;
  }

  Node anyNode(Random random) {
    return nodes.get(random.nextInt(nodes.size()));
  }

  List<Child> processes() {
    return Stream.concat(nodes.stream().map(Node::process), brokers.processes().stream()).toList();
  }

  @Override
  public void close() {
    processes().forEach(Child::close);
    brokers.close();
    Runtime.getRuntime().removeShutdownHook(onExit);
  }
}
