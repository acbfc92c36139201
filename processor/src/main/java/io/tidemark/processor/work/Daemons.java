package io.tidemark.processor.work;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the threads of a pool: numbered, and no reason for the JVM to keep running. */
public final class Daemons {
  private Daemons() {}

  /** Threads named {@code tidemark-PURPOSE-1} and so on, with the JVM's usual stack. */
  public static ThreadFactory named(String purpose) {
    return named(purpose, 0);
  }

  public static ThreadFactory named(String purpose, long stackBytes) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      String name = "tidemark-" + purpose + "-" + count.incrementAndGet();
      Thread thread = new Thread(null, task, name, stackBytes);
      thread.setDaemon(true);
      return thread;
    };
  }
}
