package io.tidemark.processor.node;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;

/** A record with every kind of Avro type, and schemas that are made to exhaust their reader. */
public final class AvroSamples {
  public static final String SCHEMA =
      """
      {"type": "record", "name": "Order", "fields": [
        {"name": "id", "type": "long"},
        {"name": "name", "type": ["null", "string", {"type": "enum", "name": "E", "symbols": ["A"]}]},
        {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
        {"name": "seen", "type": {"type": "long", "logicalType": "timestamp-micros"}},
        {"name": "extra", "type": {"type": "record", "name": "Extra", "fields": [
          {"name": "day", "type": {"type": "int", "logicalType": "date"}},
          {"name": "tags", "type": {"type": "map", "values": {"type": "array", "items": "double"}}},
          {"name": "exact", "type": {"type": "record", "name": "io.debezium.data.VariableScaleDecimal",
            "fields": [{"name": "scale", "type": "int"}, {"name": "value", "type": "bytes"}]}}]}},
        {"name": "raw", "sqlName": "raw data", "type": {"type": "fixed", "name": "F", "size": 2}}]}
      """;

  private AvroSamples() {}

  /** A record of {@link #SCHEMA}, with no framing. */
  public static byte[] record() {
    Schema order = new Schema.Parser().parse(SCHEMA);
    Schema extra = order.getField("extra").schema();
    ByteBuffer digits = ByteBuffer.wrap(new byte[] {3, 9});
    Object value =
        record(
            order,
            7L,
            "é",
            digits,
            1_767_225_600_000_000L,
            record(
                extra,
                20_000,
                Map.of("a", List.of(1.5)),
                record(extra.getField("exact").schema(), 1, digits)),
            new GenericData.Fixed(order.getField("raw").schema(), new byte[2]));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(order)
          .write(value, EncoderFactory.get().directBinaryEncoder(out, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /** Its field {@code extra} takes no bytes, and has two to the power of {@code depth} values. */
  public static String doubling(int depth) {
    String type = "{\"type\":\"record\",\"name\":\"R0\",\"fields\":[]}";
    for (int i = 1; i <= depth; i++) {
      type =
          "{\"type\":\"record\",\"name\":\"R%d\",\"fields\":[{\"name\":\"a\",\"type\":%s},{\"name\":\"b\",\"type\":\"R%d\"}]}"
              .formatted(i, type, i - 1);
    }
    return withExtra(type);
  }

  /** Flat text for records that hold each other to that depth: each names the next. */
  public static String chained(int depth) {
    StringBuilder types = new StringBuilder("[");
    for (int i = 0; i < depth; i++) {
      types.append(
          "{\"type\":\"record\",\"name\":\"R%d\",\"fields\":[{\"name\":\"a\",\"type\":\"R%d\"}]},"
              .formatted(i, i + 1));
    }
    return withExtra(types + "{\"type\":\"record\",\"name\":\"R" + depth + "\",\"fields\":[]}]");
  }

  public static String withExtra(String type) {
    return "{\"type\":\"record\",\"name\":\"Top\",\"fields\":[{\"name\":\"extra\",\"type\":"
        + type
        + "}]}";
  }

  private static GenericData.Record record(Schema schema, Object... values) {
    GenericData.Record record = new GenericData.Record(schema);
    for (int i = 0; i < values.length; i++) {
      record.put(i, values[i]);
    }
    return record;
  }
}
