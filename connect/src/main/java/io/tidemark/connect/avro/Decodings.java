package io.tidemark.connect.avro;

import io.tidemark.schemas.avro.AvroValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;

/**
 * Turns one Avro schema into a {@link Decoding}. Defaults are left behind: a struct answers with
 * the default where it holds NULL, so a sink would write that in place of an explicit NULL.
 */
final class Decodings {
  /** Connect has no named types, so each use of one is a copy, and short text can be endless. */
  private static final int MOST_PARTS = 100_000;

  private static final int DEEPEST = 200;

  private final FineTimestamps timestamps;
  private final Set<String> enclosing = new HashSet<>();
  private int parts;
  private int depth;

  private Decodings(FineTimestamps timestamps) {
    this.timestamps = timestamps;
  }

  static Decoding of(Schema avro, FineTimestamps timestamps) {
    return new Decodings(timestamps).decoding(avro);
  }

  private Decoding decoding(Schema avro) {
    if (++parts > MOST_PARTS || ++depth > DEEPEST) {
      throw new DataException(
          "Its schema has more than 100,000 parts, or is nested more than 200 deep. Simplify it.");
    }
    Decoding decoding =
        avro.isUnion() ? union(avro) : LogicalDecodings.of(avro, plain(avro), timestamps);
    depth--;
    return decoding;
  }

  private Decoding plain(Schema avro) {
    return switch (avro.getType()) {
      case NULL -> new Decoding(SchemaBuilder.string().optional(), in -> null);
      case BOOLEAN -> new Decoding(SchemaBuilder.bool(), in -> in.avro.readBoolean());
      case INT -> integer(avro);
      case LONG -> new Decoding(SchemaBuilder.int64(), in -> in.avro.readLong());
      case FLOAT -> new Decoding(SchemaBuilder.float32(), in -> in.avro.readFloat());
      case DOUBLE -> new Decoding(SchemaBuilder.float64(), in -> in.avro.readDouble());
      case STRING -> new Decoding(SchemaBuilder.string(), Input::string);
      case BYTES -> new Decoding(SchemaBuilder.bytes(), Input::bytes);
      case FIXED -> new Decoding(SchemaBuilder.bytes(), in -> in.fixed(avro.getFixedSize()));
      case ENUM ->
          new Decoding(SchemaBuilder.string(), in -> avro.getEnumSymbols().get(in.avro.readEnum()));
      case ARRAY -> array(avro.getElementType());
      case MAP ->
          map(new Decoding(SchemaBuilder.string(), Input::string), decoding(avro.getValueType()));
      case RECORD -> record(avro);
      case UNION -> union(avro);
    };
  }

  private static Decoding integer(Schema avro) {
    return switch (Objects.requireNonNullElse(avro.getProp(AvroProperties.TYPE), "")) {
      case "int8" -> new Decoding(SchemaBuilder.int8(), in -> (byte) in.avro.readInt());
      case "int16" -> new Decoding(SchemaBuilder.int16(), in -> (short) in.avro.readInt());
      default -> new Decoding(SchemaBuilder.int32(), in -> in.avro.readInt());
    };
  }

  private Decoding array(Schema items) {
    if (isMapEntry(items)) {
      List<Schema.Field> entry = items.getFields();
      return map(decoding(entry.get(0).schema()), decoding(entry.get(1).schema()));
    }
    Decoding item = decoding(items);
    return new Decoding(
        SchemaBuilder.array(item.schema().build()),
        in -> {
          List<Object> values = new ArrayList<>();
          in.forEachItem(() -> values.add(item.reader().read(in)));
          return values;
        });
  }

  private static boolean isMapEntry(Schema items) {
    return items.getType() == Schema.Type.RECORD
        && items.getFields().size() == 2
        && (AvroProperties.MAP_ENTRY.equals(items.getProp(AvroProperties.INTERNAL_TYPE))
            || items
                .getFullName()
                .equals(AvroProperties.NAMESPACE + "." + AvroProperties.MAP_ENTRY));
  }

  private static Decoding map(Decoding key, Decoding value) {
    return new Decoding(
        SchemaBuilder.map(key.schema().build(), value.schema().build()),
        in -> {
          Map<Object, Object> entries = new LinkedHashMap<>();
          in.forEachItem(() -> entries.put(key.reader().read(in), value.reader().read(in)));
          return entries;
        });
  }

  private Decoding record(Schema avro) {
    if (!enclosing.add(avro.getFullName())) {
      throw new DataException(
          "The Avro record '"
              + avro.getFullName()
              + "' contains itself. Connect's structs cannot.");
    }
    SchemaBuilder struct = SchemaBuilder.struct();
    List<Decoding.Reader> readers = new ArrayList<>();
    for (Schema.Field field : avro.getFields()) {
      Decoding part = decoding(field.schema());
      struct.field(AvroValues.columnName(field), part.schema().build());
      readers.add(part.reader());
    }
    enclosing.remove(avro.getFullName());
    Structs structs = new Structs(struct);
    return new Decoding(
        struct,
        in -> {
          Struct value = structs.create();
          for (Field field : value.schema().fields()) {
            in.count();
            value.put(field, readers.get(field.index()).read(in));
          }
          return value;
        });
  }

  private Decoding union(Schema avro) {
    List<Schema> types = avro.getTypes();
    List<Decoding> branches = types.stream().map(this::decoding).toList();
    int nothing = Objects.requireNonNullElse(avro.getIndexNamed("null"), -1);
    Decoding union =
        types.size() - (nothing < 0 ? 0 : 1) > 1
            ? alternatives(types, branches, nothing)
            : new Decoding(
                branches.get(nothing == 0 ? types.size() - 1 : 0).schema(),
                in -> branches.get(in.avro.readIndex()).reader().read(in));
    if (nothing >= 0) {
      union.schema().optional();
    }
    return union;
  }

  private static Decoding alternatives(List<Schema> types, List<Decoding> branches, int nothing) {
    SchemaBuilder struct = SchemaBuilder.struct().name(AvroProperties.UNION);
    List<String> names = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Schema type = types.get(i);
      names.add(names.contains(type.getName()) ? type.getFullName() : type.getName());
      if (i != nothing) {
        struct.field(names.get(i), branches.get(i).schema().optional().build());
      }
    }
    Structs structs = new Structs(struct);
    return new Decoding(
        struct,
        in -> {
          int i = in.avro.readIndex();
          return i == nothing
              ? null
              : structs.create().put(names.get(i), branches.get(i).reader().read(in));
        });
  }
}
