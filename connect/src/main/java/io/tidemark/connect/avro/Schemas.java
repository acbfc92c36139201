package io.tidemark.connect.avro;

import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;

/** Connect's schemas in the form that can be compared. */
final class Schemas {
  private Schemas() {}

  /** A connector may hand over a builder, which is equal only to itself. */
  static ConnectSchema built(Schema schema) {
    return (ConnectSchema) schema.schema();
  }
}
