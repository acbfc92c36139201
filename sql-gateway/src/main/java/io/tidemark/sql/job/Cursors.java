package io.tidemark.sql.job;

import io.tidemark.processor.read.Batch;
import io.tidemark.processor.read.Cursor;
import io.tidemark.processor.work.Source;
import io.tidemark.sql.execute.Rows;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes cursors apart, and puts them together. */
final class Cursors {
  private Cursors() {}

  /** The rows that enter. */
  static Source<Object[]> rows(Cursor cursor) {
    Source<Batch> batches = cursor::next;
    return batches.flatMap(
        batch ->
            Source.of(
                IntStream.range(0, batch.rows().size())
                    .filter(i -> !batch.retracted().get(i))
                    .mapToObj(batch.rows()::get)
                    .toList()));
  }

  static Cursor of(@Nullable Batch batch) {
    return of(Source.of(Stream.ofNullable(batch).toList()), () -> {});
  }

  /** The rows that enter, but for the first {@code skipped}. */
  static Cursor skipping(Cursor cursor, long skipped) {
    Source<Object[]> rest = Rows.slice(rows(cursor), skipped, Long.MAX_VALUE);
    return of(rest.map(row -> Batch.of(List.<Object[]>of(row))), cursor::close);
  }

  private static Cursor of(Source<Batch> batches, Runnable closing) {
    return new Cursor() {
      @Override
      public @Nullable Batch next() {
        return batches.next();
      }

      @Override
      public void close() {
        closing.run();
      }
    };
  }
}
