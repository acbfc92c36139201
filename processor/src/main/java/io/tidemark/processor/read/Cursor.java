package io.tidemark.processor.read;

import org.jspecify.annotations.Nullable;

/** Pulls bounded batches of signed rows. Cancelling its workspace makes the next pull throw. */
public interface Cursor extends AutoCloseable {
  Cursor EMPTY =
      new Cursor() {
        @Override
        public @Nullable Batch next() {
          return null;
        }

        @Override
        public void close() {}
      };

  /** The next batch, or null from the end on. */
  @Nullable Batch next();

  @Override
  void close();
}
