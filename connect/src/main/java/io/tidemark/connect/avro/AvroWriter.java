package io.tidemark.connect.avro;

import io.tidemark.connect.plugin.Buffers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.io.Encoder;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Writes Connect's values as {@link AvroSchemas} lays them out. */
record AvroWriter(Encoder out) {
  /** A value of a primitive or logical type, as the Integer, byte array or the like of Avro. */
  static Object primitive(Schema schema, Object value) {
    if (value instanceof BigDecimal number) {
      return Decimal.fromLogical(schema, number);
    } else if (value instanceof java.util.Date time) {
      return switch (String.valueOf(schema.name())) {
        case Date.LOGICAL_NAME -> (Object) Date.fromLogical(schema, time);
        case Time.LOGICAL_NAME -> (Object) Time.fromLogical(schema, time);
        default -> (Object) Timestamp.fromLogical(schema, time);
      };
    } else if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    }
    return value instanceof ByteBuffer buffer ? Buffers.bytes(buffer) : value;
  }

  void writePresent(Schema schema, Object value) throws IOException {
    switch (schema.type()) {
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case INT8, INT16, INT32 -> out.writeInt((Integer) primitive(schema, value));
      case INT64 -> out.writeLong((Long) primitive(schema, value));
      case FLOAT32 -> out.writeFloat((Float) value);
      case FLOAT64 -> out.writeDouble((Double) value);
      case STRING -> out.writeString((String) value);
      case BYTES -> out.writeBytes((byte[]) primitive(schema, value));
      case ARRAY -> writeArray(schema, (List<?>) value);
      case MAP -> writeMap(schema, (Map<?, ?>) value);
      case STRUCT -> {
        for (Field field : schema.fields()) {
          write(field.schema(), ((Struct) value).getWithoutDefault(field.name()));
        }
      }
    }
  }

  private void write(Schema schema, @Nullable Object value) throws IOException {
    if (schema.isOptional()) {
      out.writeIndex(value == null ? 0 : 1);
    }
    if (value != null) {
      writePresent(schema, value);
    } else if (!schema.isOptional()) {
      if (schema.defaultValue() == null) {
        throw new DataException("A required " + schema.type() + " is null. Make it optional.");
      }
      writePresent(schema, schema.defaultValue());
    }
  }

  private void writeArray(Schema schema, List<?> items) throws IOException {
    begin(items);
    for (Object item : items) {
      write(schema.valueSchema(), item);
    }
    out.writeArrayEnd();
  }

  /** A map and an array of entries are the same bytes. */
  private void writeMap(Schema schema, Map<?, ?> map) throws IOException {
    begin(map.entrySet());
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      write(schema.keySchema(), entry.getKey());
      write(schema.valueSchema(), entry.getValue());
    }
    out.writeArrayEnd();
  }

  private void begin(Collection<?> items) throws IOException {
    out.writeArrayStart();
    out.setItemCount(items.size());
  }
}
