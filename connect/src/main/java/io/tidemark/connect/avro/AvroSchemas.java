package io.tidemark.connect.avro;

import io.tidemark.schemas.avro.Field;
import io.tidemark.schemas.avro.LogicalNames;
import io.tidemark.schemas.avro.TopicSchemas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** Turns one Connect schema into the Avro schema of what {@link AvroWriter} writes for it. */
final class AvroSchemas {
  /** Avro's decimals need a precision, and this is the one that Confluent's converter assumes. */
  private static final int UNKNOWN_PRECISION = 64;

  private static final Map<String, String> LOGICAL_TYPES =
      Map.of(
          Date.LOGICAL_NAME, "date",
          Time.LOGICAL_NAME, "time-millis",
          Timestamp.LOGICAL_NAME, "timestamp-millis",
          LogicalNames.DATE, "date",
          LogicalNames.MILLI_TIMESTAMP, "timestamp-millis",
          LogicalNames.MICRO_TIMESTAMP, "timestamp-micros",
          LogicalNames.NANO_TIMESTAMP, "timestamp-nanos",
          LogicalNames.UUID, "uuid");

  private final Map<String, Schema> records = new HashMap<>();

  private AvroSchemas() {}

  /** The outermost type is never optional, since its null is a record without bytes. */
  static Schema of(ConnectSchema schema) {
    return new AvroSchemas().required(schema);
  }

  private Schema type(ConnectSchema schema) {
    Schema type = required(schema);
    return schema.isOptional() ? Schema.createUnion(Schema.create(Schema.Type.NULL), type) : type;
  }

  private Schema required(ConnectSchema schema) {
    Schema avro =
        switch (schema.type()) {
          case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
          case INT8, INT16 -> {
            Schema narrow = Schema.create(Schema.Type.INT);
            narrow.addProp(AvroProperties.TYPE, schema.type().getName());
            yield narrow;
          }
          case INT32 -> Schema.create(Schema.Type.INT);
          case INT64 -> Schema.create(Schema.Type.LONG);
          case FLOAT32 -> Schema.create(Schema.Type.FLOAT);
          case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
          case STRING -> Schema.create(Schema.Type.STRING);
          case BYTES -> Schema.create(Schema.Type.BYTES);
          case ARRAY -> Schema.createArray(type(Schemas.built(schema.valueSchema())));
          case MAP -> map(schema);
          case STRUCT -> record(schema);
        };
    return schema.type() == ConnectSchema.Type.STRUCT ? avro : annotate(avro, schema);
  }

  private Schema map(ConnectSchema schema) {
    Schema value = type(Schemas.built(schema.valueSchema()));
    if (hasTextKeys(schema)) {
      return Schema.createMap(value);
    }
    Schema key = type(Schemas.built(schema.keySchema()));
    return Schema.createArray(
        unique(
            AvroProperties.NAMESPACE + "." + AvroProperties.MAP_ENTRY,
            List.of(new Schema.Field("key", key), new Schema.Field("value", value)),
            entry -> entry.addProp(AvroProperties.INTERNAL_TYPE, AvroProperties.MAP_ENTRY)));
  }

  /** Whether a map is one in Avro too. Any other is an array of entries. */
  private static boolean hasTextKeys(ConnectSchema map) {
    return map.keySchema().type() == ConnectSchema.Type.STRING && !map.keySchema().isOptional();
  }

  private Schema record(ConnectSchema struct) {
    Set<String> taken = new HashSet<>();
    struct.fields().stream().map(it -> it.name()).filter(Field::isAvroName).forEach(taken::add);
    List<Schema.Field> fields = new ArrayList<>();
    for (var field : struct.fields()) {
      String name = Field.avroName(field.name());
      while (!Field.isAvroName(field.name()) && !taken.add(name)) {
        name += "_";
      }
      ConnectSchema schema = Schemas.built(field.schema());
      Schema.Field avro = new Schema.Field(name, type(schema), schema.doc(), defaultOf(schema));
      if (!name.equals(field.name())) {
        avro.addProp(TopicSchemas.SQL_NAME, field.name());
      }
      fields.add(avro);
    }
    String name =
        Field.dottedAvroName(Objects.requireNonNullElse(struct.name(), AvroProperties.UNNAMED));
    return unique(name, fields, record -> annotate(record, struct));
  }

  /** Avro allows a name one meaning, so a different record of the same name gets a number. */
  private Schema unique(String name, List<Schema.Field> fields, Consumer<Schema> annotation) {
    for (int number = 1; ; number++) {
      Schema record =
          Schema.createRecord(
              number == 1 ? name : name + number,
              null,
              null,
              false,
              fields.stream().map(field -> new Schema.Field(field, field.schema())).toList());
      annotation.accept(record);
      Schema known = records.computeIfAbsent(record.getFullName(), it -> record);
      if (known.equals(record)) {
        return known;
      }
    }
  }

  /** A registry accepts an added field only if it has a default. */
  private static @Nullable Object defaultOf(ConnectSchema schema) {
    if (schema.isOptional()) {
      return JsonProperties.NULL_VALUE;
    }
    return schema.defaultValue() == null || !schema.type().isPrimitive()
        ? null
        : AvroWriter.primitive(schema, schema.defaultValue());
  }

  private static Schema annotate(Schema avro, ConnectSchema schema) {
    String name = schema.name();
    if (name != null) {
      avro.addProp(AvroProperties.NAME, name);
      if (LOGICAL_TYPES.containsKey(name)) {
        avro.addProp("logicalType", LOGICAL_TYPES.get(name));
      }
    }
    if (schema.version() != null) {
      avro.addProp(AvroProperties.VERSION, schema.version());
    }
    Map<String, String> parameters = Objects.requireNonNullElse(schema.parameters(), Map.of());
    if (!parameters.isEmpty()) {
      avro.addProp(AvroProperties.PARAMETERS, new TreeMap<>(parameters));
    }
    if (Decimal.LOGICAL_NAME.equals(name)) {
      String precision = parameters.get(LogicalNames.PRECISION);
      avro.addProp("logicalType", "decimal");
      avro.addProp(
          "precision", precision == null ? UNKNOWN_PRECISION : Integer.parseInt(precision));
      avro.addProp("scale", Integer.parseInt(parameters.getOrDefault(Decimal.SCALE_FIELD, "0")));
    }
    return avro;
  }
}
