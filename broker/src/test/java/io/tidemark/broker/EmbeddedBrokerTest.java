package io.tidemark.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
  @TempDir Path temp;

  @Test
  void keepsATransactionAcrossARestartOnAnotherPort() throws Exception {
    Path directory = temp.resolve("odd name");
    try (EmbeddedBroker broker = EmbeddedBroker.start(directory, 0, Durability.FSYNC)) {
      commit(broker.bootstrapServers(), "kept");
    }
    try (EmbeddedBroker broker = EmbeddedBroker.start(directory, 0, Durability.NO_FSYNC)) {
      assertThat(read(broker.bootstrapServers())).containsExactly("kept");
    }
  }

  @Test
  void refusesAPortInUseBeforeTouchingTheDirectory() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> EmbeddedBroker.start(temp, taken.getLocalPort(), Durability.FSYNC))
          .hasCauseInstanceOf(BindException.class);
    }
    assertThat(temp).isEmptyDirectory();
  }

  private static void commit(String servers, String value) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers))) {
      admin.createTopics(List.of(new NewTopic("notes", 1, (short) 1))).all().get();
    }
    Map<String, Object> config = Map.of("bootstrap.servers", servers, "transactional.id", "writer");
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      var sent = producer.send(new ProducerRecord<>("notes", value));
      producer.commitTransaction();
      assertThat(sent.get().offset()).isZero();
    }
  }

  private static List<String> read(String servers) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers", servers,
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest");
    List<String> values = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition("notes", 0)));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
                return !values.isEmpty();
              });
    }
    return values;
  }
}
