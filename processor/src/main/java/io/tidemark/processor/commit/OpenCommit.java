package io.tidemark.processor.commit;

import org.jspecify.annotations.Nullable;

/** The commit that the writer's thread is making, which any other thread can abandon. */
final class OpenCommit {
  private record Open(Runnable closeProducer, Thread writer) {}

  private @Nullable Open open;

  synchronized void begin(Runnable closeProducer) {
    open = new Open(closeProducer, Thread.currentThread());
  }

  /** Does nothing between commits. */
  synchronized void abandon() {
    Open stuck = open;
    open = null;
    if (stuck != null) {
      stuck.closeProducer.run();
      // Closing a producer does not wake a thread that waits for its offsets to be taken.
      stuck.writer.interrupt();
    }
  }

  /** Tells whether the commit was abandoned. No interrupt outlasts this call. */
  synchronized boolean end() {
    boolean abandoned = open == null;
    open = null;
    if (abandoned) {
      Thread.interrupted();
    }
    return abandoned;
  }
}
