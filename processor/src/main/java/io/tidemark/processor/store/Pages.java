package io.tidemark.processor.store;

import io.tidemark.processor.work.ByteRange;
import io.tidemark.processor.work.Source;
import io.tidemark.schemas.error.ErrorCode;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a range. They start small, so a reader that stops early reads little. Once they are
 * full size, another thread fetches the next while the reader works on the last, so a long scan
 * reads its shards side by side.
 */
final class Pages implements Source<ShardView.Page> {
  private static final int MOST_ENTRIES = 2048;
  private static final Executor HELPERS = helpers(Runtime.getRuntime().availableProcessors());

  private final ShardView view;
  private final byte @Nullable [] end;
  private int limit = 32;
  private @Nullable FutureTask<ShardView.Page> following;

  Pages(ShardView view, ByteRange range) {
    this.view = view;
    end = range.to();
    following = fetch(range.from());
  }

  @Override
  public ShardView.@Nullable Page next() {
    if (following == null) {
      return null;
    }
    ShardView.Page page = finish(following);
    boolean isLong = limit == MOST_ENTRIES;
    limit = Math.min(limit * 4, MOST_ENTRIES);
    following = page.isLast() ? null : fetch(page.next());
    if (following != null && isLong) {
      HELPERS.execute(following);
    }
    return page;
  }

  private FutureTask<ShardView.Page> fetch(byte[] from) {
    int entries = limit;
    return new FutureTask<>(() -> view.page(new ByteRange(from, end), entries));
  }

  /** The reader does the work itself unless a helper has begun it, so it never waits in a queue. */
  private static ShardView.Page finish(FutureTask<ShardView.Page> fetch) {
    fetch.run();
    try {
      return fetch.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) Objects.requireNonNull(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error("The server interrupted the statement. Run it again.", e);
    }
  }

  /** Its threads end when they are idle, and what it has no room for is left to the reader. */
  private static Executor helpers(int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            10,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(4 * threads),
            work -> {
              Thread thread = new Thread(work, "tidemark-read-ahead");
              thread.setDaemon(true);
              return thread;
            },
            new ThreadPoolExecutor.DiscardPolicy());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
