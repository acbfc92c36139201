package io.tidemark.schemas.avro;

import io.tidemark.schemas.type.DataType;
import java.util.List;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

/** The Avro schemas of a table's topics, as text. */
public final class TopicSchemas {
  /** The field property that holds a column's SQL name, where Avro forbids it. */
  public static final String SQL_NAME = "sqlName";

  private TopicSchemas() {}

  public static String key(String topic, List<Field> fields) {
    return record("Key", topic, fields).toString();
  }

  public static String value(String topic, List<Field> fields) {
    return record("Value", topic, fields).toString();
  }

  /** Debezium's envelope around the table's rows. */
  public static String envelope(String topic, List<Field> fields) {
    Schema row = nullable(record("Value", topic, fields));
    Schema source =
        SchemaBuilder.record("Source")
            .namespace("io.tidemark")
            .fields()
            .requiredString("connector")
            .requiredString("db")
            .requiredString("schema")
            .requiredString("table")
            .requiredLong("version")
            .requiredLong("ts_ms")
            .endRecord();
    return Schema.createRecord(
            "Envelope",
            null,
            Field.dottedAvroName(topic),
            false,
            List.of(
                new Schema.Field("before", row, null, JsonProperties.NULL_VALUE),
                new Schema.Field("after", row, null, JsonProperties.NULL_VALUE),
                new Schema.Field("source", source),
                new Schema.Field("op", Schema.create(Schema.Type.STRING)),
                new Schema.Field("ts_ms", Schema.create(Schema.Type.LONG))))
        .toString();
  }

  private static Schema record(String name, String topic, List<Field> fields) {
    return Schema.createRecord(
        name,
        null,
        Field.dottedAvroName(topic),
        false,
        fields.stream().map(TopicSchemas::field).toList());
  }

  private static Schema.Field field(Field field) {
    Schema type = type(field.type());
    Schema.Field result =
        field.nullable()
            ? new Schema.Field(field.avroName(), nullable(type), null, JsonProperties.NULL_VALUE)
            : new Schema.Field(field.avroName(), type);
    if (!field.avroName().equals(field.name())) {
      result.addProp(SQL_NAME, field.name());
    }
    return result;
  }

  private static Schema nullable(Schema type) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
  }

  private static Schema type(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case TINYINT, SMALLINT, INT, UINT8, UINT16 -> Schema.create(Schema.Type.INT);
      case BIGINT, UINT32 -> Schema.create(Schema.Type.LONG);
      case FLOAT -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case DECIMAL, UINT64 ->
          LogicalTypes.decimal(type.precision(), type.scale())
              .addToSchema(Schema.create(Schema.Type.BYTES));
      case STRING, VARCHAR, CHAR, JSON -> Schema.create(Schema.Type.STRING);
      case BINARY -> Schema.create(Schema.Type.BYTES);
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case DATETIME -> LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
      case TIMESTAMP -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case NULL -> throw new IllegalArgumentException("No column has the type of NULL");
    };
  }
}
