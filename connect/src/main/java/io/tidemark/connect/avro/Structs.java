package io.tidemark.connect.avro;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Makes structs of a schema that is built at first use: the type around it may yet change it. */
final class Structs {
  private final SchemaBuilder builder;
  private volatile @Nullable Schema built;

  Structs(SchemaBuilder builder) {
    this.builder = builder;
  }

  Struct create() {
    Schema schema = built;
    if (schema == null) {
      schema = builder.build();
      built = schema;
    }
    return new Struct(schema);
  }
}
