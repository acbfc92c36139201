package io.tidemark.connect.avro;

import java.io.IOException;
import java.util.function.Function;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** What an Avro type is in Connect, and how its values are read. */
record Decoding(SchemaBuilder schema, Reader reader) {
  /** Reads one value. */
  interface Reader {
    @Nullable Object read(Input in) throws IOException;
  }

  /** A logical type whose values are made from this type's. */
  <T> Decoding as(SchemaBuilder logical, Class<T> type, Function<T, Object> convert) {
    return new Decoding(logical, in -> convert.apply(type.cast(reader.read(in))));
  }
}
