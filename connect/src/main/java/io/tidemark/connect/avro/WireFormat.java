package io.tidemark.connect.avro;

import io.tidemark.schemas.avro.WriterSchema;
import io.tidemark.schemas.registry.RestRegistry;
import io.tidemark.schemas.registry.SchemaRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;

/** Confluent's framing of Avro: a zero byte, the schema's id in four, and then the value. */
final class WireFormat {
  private static final int HEADER = 5;
  private static final int MOST_CACHED = 1000;

  private record Known(Schema.Type type, ConnectSchema schema, Decoding.Reader reader) {}

  private record Written(String subject, ConnectSchema schema) {}

  private final ConverterSettings settings;
  private final SchemaRegistry registry;
  private final Map<Integer, Known> schemas = new ConcurrentHashMap<>();
  private final Map<Written, Integer> ids = new ConcurrentHashMap<>();

  WireFormat(ConverterSettings settings) {
    this(settings, new RestRegistry(settings.registry()));
  }

  WireFormat(ConverterSettings settings, SchemaRegistry registry) {
    this.settings = settings;
    this.registry = registry;
  }

  SchemaAndValue read(byte[] bytes) throws IOException {
    if (bytes.length < HEADER || bytes[0] != 0) {
      throw new DataException(
          "It does not start with a zero byte and a schema id. For JSON, use the JsonConverter.");
    }
    Known known = cached(schemas, ByteBuffer.wrap(bytes).getInt(1), this::fetch);
    Input in = new Input(bytes, HEADER);
    if (known.type == Schema.Type.BYTES && known.schema.name() == null) {
      // Bytes on their own have no length before them.
      return new SchemaAndValue(known.schema, Arrays.copyOfRange(bytes, HEADER, bytes.length));
    }
    Object value = known.reader.read(in);
    if (!in.avro.isEnd()) {
      throw new DataException(
          "It is longer than its schema says. Check that this is its registry.");
    }
    return new SchemaAndValue(known.schema, value);
  }

  byte[] write(String subject, ConnectSchema schema, Object value) throws IOException {
    int id = cached(ids, new Written(subject, schema), this::identify);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(ByteBuffer.allocate(HEADER).putInt(1, id).array());
    if (schema.type() == ConnectSchema.Type.BYTES && schema.name() == null) {
      out.writeBytes((byte[]) AvroWriter.primitive(schema, value));
    } else {
      new AvroWriter(EncoderFactory.get().directBinaryEncoder(out, null))
          .writePresent(schema, value);
    }
    return out.toByteArray();
  }

  private Known fetch(int id) {
    String text =
        registry
            .schema(id)
            .orElseThrow(
                () ->
                    new DataException(
                        settings.registry()
                            + " has no schema "
                            + id
                            + ". Name the registry that the topic's writer uses."));
    Schema avro = WriterSchema.parse(text);
    Decoding decoding = Decodings.of(avro, settings.timestamps());
    return new Known(avro.getType(), Schemas.built(decoding.schema()), decoding.reader());
  }

  private int identify(Written written) {
    String text = AvroSchemas.of(written.schema).toString();
    return settings.registers()
        ? registry.register(written.subject, text)
        : registry
            .find(written.subject, text)
            .orElseThrow(
                () ->
                    new DataException(
                        "Subject '"
                            + written.subject
                            + "' lacks its schema, and auto.register.schemas is off. Register "
                            + text))
            .id();
  }

  private static <K, V> V cached(Map<K, V> cache, K key, Function<K, V> make) {
    if (cache.size() > MOST_CACHED) {
      cache.clear();
    }
    return cache.computeIfAbsent(key, make);
  }
}
