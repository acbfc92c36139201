package io.tidemark.connect;

import static io.tidemark.connect.TestServer.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.client.Client;
import io.tidemark.processor.node.TestKafka;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;

/** The manual's consumer, on what the manual's changes make. */
public class ConsumerIT {
  @Test
  void theManualPrintsThisConsumer() throws IOException {
    assertThat(
            Files.readString(Path.of("src/test/java/io/tidemark/connect/ConsumerIT.java"))
                .replace("public static", "static"))
        .containsIgnoringWhitespaces(Manual.blocks("java").get(0));
  }

  @Test
  void itReadsRowsAndTombstones() throws IOException {
    String schema = TestServer.newSchema();
    sql(schema, "CREATE TABLE t (id INT PRIMARY KEY, note STRING)");
    byte[] changes = Manual.blocks("json").get(0).getBytes(UTF_8);
    Client.of(URI.create(TestServer.url())).apply(schema, "t", changes, Worker.PATIENCE);

    String registry = TestServer.url() + "/registry";
    Map<Integer, Schema> schemas = new HashMap<>();
    List<String> seen = new ArrayList<>();
    try (var consumer = subscribe(TestKafka.bootstrapServers(), "tidemark." + schema + ".t")) {
      for (int polls = 0; polls < 60 && seen.size() < 2; polls++) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          seen.add(
              decode(record.key(), registry, schemas)
                  + " "
                  + decode(record.value(), registry, schemas));
        }
      }
    }
    assertThat(seen)
        .containsExactly("{\"id\": 1} {\"id\": 1, \"note\": \"new\"}", "{\"id\": 1} null");
  }

  static KafkaConsumer<byte[], byte[]> subscribe(String servers, String topic) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", servers,
            "group.id", "reports",
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest");
    var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.subscribe(List.of(topic));
    return consumer;
  }

  /** Takes a record's key or value. The registry is like http://127.0.0.1:8480/registry. */
  public static GenericRecord decode(byte[] bytes, String registry, Map<Integer, Schema> schemas)
      throws IOException {
    if (bytes == null) {
      return null; // A tombstone: the key's row was deleted.
    }
    int id = ByteBuffer.wrap(bytes).getInt(1);
    if (!schemas.containsKey(id)) {
      try (InputStream reply = URI.create(registry + "/schemas/ids/" + id).toURL().openStream()) {
        String text = new ObjectMapper().readTree(reply).get("schema").asText();
        schemas.put(id, new Schema.Parser().parse(text));
      }
    }
    Decoder value = DecoderFactory.get().binaryDecoder(bytes, 5, bytes.length - 5, null);
    return new GenericDatumReader<GenericRecord>(schemas.get(id)).read(null, value);
  }
}
