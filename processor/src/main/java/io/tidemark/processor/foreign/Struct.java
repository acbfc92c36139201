package io.tidemark.processor.foreign;

import io.tidemark.schemas.type.DataType;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A record's value, or a record inside it, whatever its format. */
interface Struct {
  /** As the record spells them. */
  Collection<String> fields();

  /** A field's value, ready to be cast to the type. Nested values are JSON text. */
  @Nullable Object value(String field, DataType type);

  /** A field that is itself a record; null where it is null or absent. */
  @Nullable Struct struct(String field);
}
