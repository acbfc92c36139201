package io.tidemark.processor.foreign;

import io.tidemark.processor.catalog.Column;
import io.tidemark.processor.catalog.ForeignStream;
import io.tidemark.processor.catalog.Names;
import io.tidemark.processor.foreign.ForeignRecord.Kind;
import io.tidemark.processor.foreign.ForeignRecord.Row;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.error.TidemarkException;
import io.tidemark.schemas.registry.SchemaRegistry;
import io.tidemark.schemas.type.Casts;
import io.tidemark.schemas.type.DataType;
import io.tidemark.schemas.type.TypeKind;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Turns a topic's records into a foreign stream's rows. For one thread at a time. */
final class RecordDecoder {
  private final boolean debezium;
  private final @Nullable AvroDecoder avro;
  private final List<Column> declared;
  private final int width;

  RecordDecoder(ForeignStream stream, SchemaRegistry registry) {
    debezium = stream.options().isDebezium();
    Set<String> opened = debezium ? Set.of("before", "after") : Set.of();
    avro = stream.options().isAvro() ? new AvroDecoder(registry, opened) : null;
    declared = stream.declared();
    width = stream.columns().size();
  }

  /**
   * Null for a record that is passed over. A registry that is away is thrown, not the record's
   * fault.
   */
  @Nullable ForeignRecord decode(ConsumerRecord<byte[], byte[]> record) {
    try {
      Struct value = parse(record.value());
      Row row =
          value == null ? null : debezium ? change(value, record) : row(Kind.UPSERT, value, record);
      return row == null ? null : new ForeignRecord(record, row, null);
    } catch (TidemarkException e) {
      if (e.code() == ErrorCode.UNAVAILABLE) {
        throw e;
      }
      return new ForeignRecord(record, null, e);
    }
  }

  private @Nullable Struct parse(byte @Nullable [] value) {
    if (value == null) {
      return null;
    }
    return avro != null
        ? avro.apply(value)
        : JsonStruct.parse(value, debezium ? JsonValues.DEBEZIUM : JsonValues.PLAIN);
  }

  private @Nullable Row change(Struct envelope, ConsumerRecord<byte[], byte[]> record) {
    Object op = envelope.value("op", DataType.STRING);
    if ("m".equals(op)) {
      return null;
    }
    Row row =
        switch (String.valueOf(op)) {
          case "c", "r", "u" -> row(Kind.UPSERT, image(envelope, "after"), record);
          case "d" -> row(Kind.DELETE, image(envelope, "before"), record);
          case "t" -> new Row(Kind.TRUNCATE, placed(record), new BitSet());
          default ->
              throw ErrorCode.INVALID_VALUE.error(
                  "Its 'op' is "
                      + Casts.quote(op)
                      + ", and not one of Debezium's c, r, u, d and t. Check the stream's format.");
        };
    row.values()[width - 2] = op;
    row.values()[width - 1] = Casts.assign(envelope.value("source", DataType.JSON), DataType.JSON);
    return row;
  }

  private static Struct image(Struct envelope, String field) {
    Struct image = envelope.struct(field);
    if (image == null) {
      throw ErrorCode.INVALID_VALUE.error(
          "It has no '"
              + field
              + "' row. Give the source table a primary key or a replica identity.");
    }
    return image;
  }

  private Row row(Kind kind, Struct struct, ConsumerRecord<byte[], byte[]> record) {
    Map<String, String> spellings = new HashMap<>();
    Set<String> fields = Set.copyOf(struct.fields());
    struct.fields().forEach(field -> spellings.putIfAbsent(Names.fold(field), field));
    Row row = new Row(kind, placed(record), new BitSet());
    for (int i = 0; i < declared.size(); i++) {
      Column column = declared.get(i);
      String field =
          fields.contains(column.name()) ? column.name() : spellings.get(Names.fold(column.name()));
      try {
        fill(row, i, field == null ? column.defaultValue() : struct.value(field, column.type()));
      } catch (TidemarkException e) {
        throw column.locate(e);
      }
    }
    return row;
  }

  private void fill(Row row, int slot, @Nullable Object value) {
    Column column = declared.get(slot);
    if (debezium && value != null && Placeholders.match(value)) {
      row.unavailable().set(slot);
    } else if (value == null && !column.nullable() && row.kind() == Kind.UPSERT) {
      throw ErrorCode.INVALID_VALUE.error("It is NOT NULL, and the record has no value for it.");
    } else if (!isFiller(row, value, column.type())) {
      row.values()[slot] = Casts.assign(value, column.type());
    }
  }

  /** A delete has empty text in a required column that is not logged, be it JSON or a number. */
  private static boolean isFiller(Row row, @Nullable Object value, DataType type) {
    return row.kind() == Kind.DELETE
        && "".equals(value)
        && (type.kind() == TypeKind.JSON || !type.kind().isText());
  }

  private Object[] placed(ConsumerRecord<byte[], byte[]> record) {
    Object[] values = new Object[width];
    LocalDateTime time =
        LocalDateTime.ofInstant(
            Instant.ofEpochMilli(Math.max(0, record.timestamp())), ZoneOffset.UTC);
    values[declared.size()] = Casts.convert(time, DataType.TIMESTAMP);
    values[declared.size() + 1] = (long) record.partition();
    values[declared.size() + 2] = record.offset();
    return values;
  }
}
