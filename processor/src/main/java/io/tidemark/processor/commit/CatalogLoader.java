package io.tidemark.processor.commit;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.CatalogCodec;
import io.tidemark.processor.catalog.CatalogEdit;
import io.tidemark.processor.catalog.Commit;
import io.tidemark.processor.store.KafkaSettings;
import io.tidemark.processor.topic.Topics;
import io.tidemark.processor.work.Health;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads the catalog topic from its start. */
record CatalogLoader(KafkaSettings kafka, Topics topics, String topic, Health health) {
  /**
   * The catalog at the last closed commit, or nothing for a new project. No transaction may be open
   * on the topic, which fencing the last writer sees to.
   */
  Optional<Catalog> load() {
    TopicPartition partition = new TopicPartition(topic, 0);
    // The stable end can still lie before a commit whose markers are being written.
    long end =
        Objects.requireNonNull(
            topics.ends(List.of(partition), IsolationLevel.READ_UNCOMMITTED).get(partition));
    Optional<Catalog> closed = Optional.empty();
    if (end == 0) {
      return closed;
    }
    KafkaConsumer<byte[], byte[]> consumer = consumer();
    try {
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      Catalog catalog = Catalog.EMPTY;
      while (consumer.position(partition) < end) {
        health.check();
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(50))) {
          CatalogEdit edit = decode(record);
          catalog = catalog.apply(edit);
          if (edit.entry() instanceof Commit) {
            closed = Optional.of(catalog);
          }
        }
      }
      return closed;
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private CatalogEdit decode(ConsumerRecord<byte[], byte[]> record) {
    return health.reading(
        "The record at offset " + record.offset() + " of topic " + topic,
        () ->
            CatalogCodec.read(
                Objects.requireNonNullElse(record.key(), new byte[0]), record.value()));
  }

  private KafkaConsumer<byte[], byte[]> consumer() {
    return new KafkaConsumer<>(
        kafka.client(
            Map.of("max.poll.records", 10_000),
            Map.of("isolation.level", "read_committed", "enable.auto.commit", false)),
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer());
  }
}
