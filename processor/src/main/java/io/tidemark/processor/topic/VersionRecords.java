package io.tidemark.processor.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.Publication;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.catalog.TableProperty;
import io.tidemark.processor.change.Change;
import io.tidemark.processor.change.RowCodec;
import io.tidemark.processor.store.Sharding;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** The records that one version puts on its table's topics. */
public final class VersionRecords {
  private enum Op {
    INSERT("insert", "c"),
    UPDATE("update", "u"),
    DELETE("delete", "d");

    private final String header;
    private final String debezium;

    Op(String header, String debezium) {
      this.header = header;
      this.debezium = debezium;
    }

    static Op of(Change change) {
      return !change.hadRow() ? INSERT : change.hasRow() ? UPDATE : DELETE;
    }
  }

  private final RecordFormat format;
  private final RecordFormat.Origin origin;
  private final String topic;
  private final @Nullable String changeTopic;
  private final Sharding partitions;
  private final Map<Op, List<Header>> headers = new EnumMap<>(Op.class);

  /** Takes the commit time in microseconds. Records carry it, since compaction goes by them. */
  public VersionRecords(Catalog catalog, Table table, long version, long time) {
    Publication publication = Objects.requireNonNull(table.publication());
    RowCodec codec = new RowCodec(table);
    format =
        PublishedFields.isJson(table) ? new JsonFormat(codec) : new AvroFormat(codec, publication);
    origin =
        new RecordFormat.Origin(
            catalog.project().name(),
            catalog.schemaOf(table).name(),
            table.name(),
            version,
            time / 1000);
    topic = publication.topic();
    changeTopic =
        table.properties().flag(TableProperty.CHANGE_TOPIC) ? publication.changeTopic() : null;
    partitions = new Sharding(table.properties().number(TableProperty.PARTITIONS));
    for (Op op : Op.values()) {
      headers.put(
          op,
          List.of(
              header("tidemark.version", Long.toString(version)),
              header("tidemark.op", op.header)));
    }
  }

  /** The change on the table's topic: the whole row, or a tombstone. */
  public ProducerRecord<byte[], byte[]> row(Change change) {
    byte[] key = format.key(change.key());
    byte[] value = change.hasRow() ? format.value(change.key(), change.after()) : null;
    return new ProducerRecord<>(
        topic, partitions.ofKey(key), origin.millis(), key, value, headers.get(Op.of(change)));
  }

  /** The change on the before/after topic, beside its {@link #row}; null where that is off. */
  public @Nullable ProducerRecord<byte[], byte[]> envelope(
      Change change, ProducerRecord<byte[], byte[]> row) {
    if (changeTopic == null) {
      return null;
    }
    Op op = Op.of(change);
    byte[] value =
        format.envelope(
            change.key(),
            change.hadRow() ? change.before() : null,
            change.hasRow() ? change.after() : null,
            op.debezium,
            origin);
    return new ProducerRecord<>(
        changeTopic, row.partition(), origin.millis(), row.key(), value, headers.get(op));
  }

  private static Header header(String name, String value) {
    return new RecordHeader(name, value.getBytes(UTF_8));
  }
}
