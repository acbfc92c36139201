package io.tidemark.schemas.stored;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** The fields of a decoded record, as Java types. */
public final class Fields {
  private final GenericRecord record;

  Fields(GenericRecord record) {
    this.record = record;
  }

  /** Wraps an element of an array of records. */
  public static Fields of(Object element) {
    return new Fields((GenericRecord) element);
  }

  /** Unwraps an element of an array of bytes. */
  public static byte[] bytesOf(Object element) {
    ByteBuffer buffer = ((ByteBuffer) element).duplicate();
    if (buffer.hasArray()
        && buffer.arrayOffset() == 0
        && buffer.array().length == buffer.remaining()) {
      return buffer.array();
    }
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }

  /** The name of the record's type. */
  public String type() {
    return record.getSchema().getName();
  }

  public boolean has(String field) {
    return record.get(field) != null;
  }

  public long number(String field) {
    return (Long) record.get(field);
  }

  public int integer(String field) {
    return (Integer) record.get(field);
  }

  public boolean flag(String field) {
    return (Boolean) record.get(field);
  }

  public String text(String field) {
    return record.get(field).toString();
  }

  public @Nullable String optionalText(String field) {
    return has(field) ? text(field) : null;
  }

  public byte[] bytes(String field) {
    return bytesOf(record.get(field));
  }

  public Fields part(String field) {
    return of(record.get(field));
  }

  public List<Long> numbers(String field) {
    return list(field, Long.class::cast);
  }

  public <T> List<T> parts(String field, Function<Fields, T> mapping) {
    return list(field, element -> mapping.apply(of(element)));
  }

  public <T> List<T> list(String field, Function<Object, T> mapping) {
    return ((List<?>) record.get(field)).stream().map(mapping).toList();
  }
}
