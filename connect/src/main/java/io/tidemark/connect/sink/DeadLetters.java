package io.tidemark.connect.sink;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Where bad records go. Without a reporter, one fails the task. */
final class DeadLetters {
  private final @Nullable ErrantRecordReporter reporter;

  /** A batch is delivered again and again while the server is away. */
  private final Set<String> reportedInBatch = new HashSet<>();

  DeadLetters(@Nullable ErrantRecordReporter reporter) {
    this.reporter = reporter;
  }

  /** Returns once the letter is stored, since the next record takes the table's offset past it. */
  void report(SinkRecord record, DataException problem) {
    String place =
        "offset "
            + record.originalKafkaOffset()
            + " of "
            + record.originalTopic()
            + "-"
            + record.originalKafkaPartition();
    if (reporter == null) {
      throw new DataException(
          "The record at "
              + place
              + " cannot be applied. "
              + problem.getMessage()
              + " To go on past such records, set errors.tolerance=all and"
              + " errors.deadletterqueue.topic.name.",
          problem);
    }
    try {
      if (!reportedInBatch.contains(place)) {
        reporter.report(record, problem).get();
        reportedInBatch.add(place);
      }
    } catch (ExecutionException e) {
      throw new ConnectException("The dead letter for " + place + " was not stored.", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException("The task stopped while it reported " + place + ".", e);
    }
  }

  void endBatch() {
    reportedInBatch.clear();
  }
}
