package io.tidemark.processor.foreign;

import io.tidemark.schemas.error.TidemarkException;
import java.util.BitSet;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One record of a foreign stream's topic: a row, or the reason why it is none. */
public final class ForeignRecord {
  /** What the row does to a keyed table. Outside Debezium, every row is an upsert. */
  public enum Kind {
    UPSERT,
    DELETE,
    TRUNCATE
  }

  /**
   * A decoded record.
   *
   * @param values a slot for each of {@code ForeignStream.columns()}. A delete has what the source
   *     knows of the old row, and a truncate has only the hidden columns
   * @param unavailable the slots, all null, that hold Debezium's placeholder for a value that did
   *     not change
   */
  public record Row(Kind kind, Object[] values, BitSet unavailable) {}

  private final ConsumerRecord<byte[], byte[]> raw;
  private final @Nullable Row row;
  private final @Nullable TidemarkException problem;

  ForeignRecord(
      ConsumerRecord<byte[], byte[]> raw, @Nullable Row row, @Nullable TidemarkException problem) {
    this.raw = raw;
    this.row = row;
    this.problem = problem;
  }

  public int partition() {
    return raw.partition();
  }

  public long offset() {
    return raw.offset();
  }

  /** The row; throws the reason, already {@link #locate located}, if the record is bad. */
  public Row row() {
    if (row == null) {
      throw locate(Objects.requireNonNull(problem));
    }
    return row;
  }

  public boolean isBad() {
    return row == null;
  }

  /** An error that this record caused, with the record's place ahead of its message. */
  public TidemarkException locate(TidemarkException error) {
    return error.about(
        "The record at offset "
            + offset()
            + " of topic "
            + raw.topic()
            + ", partition "
            + partition());
  }

  ConsumerRecord<byte[], byte[]> raw() {
    return raw;
  }
}
