package io.tidemark.sql.http;

import io.javalin.http.Context;
import io.tidemark.processor.work.Daemons;
import io.tidemark.processor.work.Limit;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.error.TidemarkException;
import io.tidemark.sql.session.Gateway;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The requests in progress. Each runs on a thread of its own, never on one of Jetty's, so that
 * statements that wait can starve neither {@code /health} nor each other's replies.
 */
final class Exchanges implements AutoCloseable {
  private static final long HANGUP_CHECK_MILLIS = 250;
  private static final Duration TO_FINISH = Duration.ofSeconds(2);
  private static final Duration TO_CANCEL = Duration.ofSeconds(5);

  private final Path spoolDirectory;
  private final HttpLimits limits;
  private final ExecutorService workers;
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("hangups"));
  private final Set<Exchange> open = ConcurrentHashMap.newKeySet();

  @SuppressWarnings("FutureReturnValueIgnored") // Shutting the executor down ends the task.
  Exchanges(Path spoolDirectory, HttpLimits limits) {
    this.spoolDirectory = spoolDirectory;
    this.limits = limits;
    this.workers =
        new ThreadPoolExecutor(
            0,
            limits.requests(),
            30,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Daemons.named("request", Gateway.STACK_BYTES));
    watcher.scheduleWithFixedDelay(
        () -> {
          Hangups.among(List.copyOf(open)).forEach(Exchange::abandon);
          open.forEach(Exchange::endIfRevoked);
          open.forEach(Exchange::cutIfRelayBroken);
        },
        HANGUP_CHECK_MILLIS,
        HANGUP_CHECK_MILLIS,
        TimeUnit.MILLISECONDS);
  }

  void start(Context context, Exchange.Route route) {
    context.future(
        () -> {
          Exchange exchange = new Exchange(context, spoolDirectory, limits, open);
          try {
            workers.execute(() -> exchange.run(untilStop(route)));
          } catch (RejectedExecutionException e) {
            checkOpen();
            throw ErrorCode.LIMIT_EXCEEDED.error(
                "The server is already running as many requests as its limit of "
                    + Limit.REQUESTS.cite(limits.requests())
                    + ". Try again when some have ended.",
                e);
          }
          return exchange.completion();
        });
  }

  /** A stop cuts the uploads that are slow, which is not their clients' fault. */
  private Exchange.Route untilStop(Exchange.Route route) {
    return (context, exchange) -> {
      try {
        route.serve(context, exchange);
      } catch (IOException e) {
        checkOpen();
        throw e;
      }
    };
  }

  void checkOpen() {
    if (workers.isShutdown()) {
      throw stopping();
    }
  }

  static TidemarkException stopping() {
    return ErrorCode.UNAVAILABLE.error("The server is stopping. Try again when it is back.");
  }

  @Override
  public void close() {
    workers.shutdown();
    try {
      workers.awaitTermination(TO_FINISH.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    List<Exchange> left = List.copyOf(open);
    left.forEach(Exchange::stop);
    CompletableFuture.allOf(
            left.stream().map(Exchange::completion).toArray(CompletableFuture<?>[]::new))
        .exceptionally(failure -> null)
        .completeOnTimeout(null, TO_CANCEL.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    watcher.shutdownNow();
  }
}
