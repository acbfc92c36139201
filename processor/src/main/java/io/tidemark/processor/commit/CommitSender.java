package io.tidemark.processor.commit;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.CatalogEntry;
import io.tidemark.processor.catalog.ChangeStream;
import io.tidemark.processor.catalog.Commit;
import io.tidemark.processor.catalog.EntryKey;
import io.tidemark.processor.catalog.StreamHead;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.change.Change;
import io.tidemark.processor.change.ChangeSet;
import io.tidemark.processor.change.Version;
import io.tidemark.processor.change.VersionCodec;
import io.tidemark.processor.store.JournalRecord;
import io.tidemark.processor.store.StoreKeys;
import io.tidemark.processor.stream.GroupPosition;
import io.tidemark.processor.topic.Answers;
import io.tidemark.processor.topic.VersionRecords;
import io.tidemark.processor.work.ByteRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Sends one group of plans into an open Kafka transaction: rows, journal, groups and catalog. */
final class CommitSender {
  /** A version whose rows are on their way, and its last record on each partition. */
  private record Sent(CommitPlan.NewVersion version, Map<Integer, Future<RecordMetadata>> last) {}

  private final TransactionalLog log;
  private final List<CommitPlan> plans;
  private final Commit previous;
  private final long number;
  private final JournalSender journal;
  private Catalog catalog;

  CommitSender(TransactionalLog log, List<CommitPlan> plans) {
    this.log = log;
    this.plans = plans;
    catalog = plans.get(plans.size() - 1).catalog();
    previous = catalog.commit();
    number = previous.number() + 1;
    journal = new JournalSender(number, previous.sequences(), log::sendJournal);
  }

  /** Sends everything, the closing record last, and gives the catalog that a commit will make. */
  Catalog send() {
    List<Sent> sent = new ArrayList<>();
    Set<EntryKey> edited = new LinkedHashSet<>();
    for (CommitPlan plan : plans) {
      plan.versions().forEach(version -> sent.add(sendRows(plan.catalog(), version)));
      sendStoreWrites(plan);
      plan.proposal().deadLetters().forEach(log::sendAndForget);
      edited.addAll(plan.edited());
    }
    if (sent.stream().anyMatch(it -> !it.last.isEmpty())) {
      log.flush();
    }
    sendVersionRecords(sent);
    List<Long> sequences = journal.finish();
    long nextId = previous.nextId();
    for (EntryKey key : edited) {
      CatalogEntry entry = catalog.entry(key, CatalogEntry.class).orElse(null);
      log.sendCatalog(number, key, entry);
      if (key.space() == EntryKey.Space.OBJECT) {
        nextId = Math.max(nextId, key.id() + 1);
      } else if (entry instanceof StreamHead head) {
        ChangeStream stream = (ChangeStream) catalog.object(head.stream()).orElseThrow();
        GroupPosition.of(catalog, stream)
            .ifPresent(it -> log.sendOffsets(stream.group(), it.offsets()));
      }
    }
    Commit closing = new Commit(number, plans.get(plans.size() - 1).time(), nextId, sequences);
    log.sendCatalog(number, closing.entryKey(), closing);
    return catalog.with(closing);
  }

  private Sent sendRows(Catalog planned, CommitPlan.NewVersion version) {
    Map<Integer, Future<RecordMetadata>> last = new HashMap<>();
    ChangeSet changes = version.changes();
    if (changes == null) {
      return new Sent(version, last);
    }
    Table table = version.table();
    Version record = version.record();
    VersionRecords records =
        table.publication() == null
            ? null
            : new VersionRecords(planned, table, record.number(), record.time());
    changes
        .read(ByteRange.ALL)
        .forEach(
            change -> {
              if (!change.isVisible()) {
                journal.addSilent(table.id(), change);
                return;
              }
              journal.add(table.id(), record.number(), record.time(), change);
              if (records != null) {
                publish(records, change, last);
              }
            });
    journal.endVersion(table.id(), record.number(), record.time());
    return new Sent(version, last);
  }

  private void publish(
      VersionRecords records, Change change, Map<Integer, Future<RecordMetadata>> last) {
    ProducerRecord<byte[], byte[]> row = records.row(change);
    last.put(row.partition(), log.send(row));
    ProducerRecord<byte[], byte[]> envelope = records.envelope(change, row);
    if (envelope != null) {
      log.sendAndForget(envelope);
    }
  }

  private void sendStoreWrites(CommitPlan plan) {
    for (CommitPlan.Silent silent : plan.silent()) {
      silent.changes().read(ByteRange.ALL).forEach(it -> journal.addSilent(silent.table(), it));
    }
    for (Proposal.Purge purge : plan.proposal().purges()) {
      purge.keys().forEach(key -> journal.write(purge.shard(), new JournalRecord.Write(key, null)));
    }
    CommitPlan.StoredReceipt receipt = plan.receipt();
    if (receipt != null) {
      journal.write(journal.sharding().ofRequest(receipt.requestId()), receipt.write());
    }
  }

  /** A version ends just past its last record on a partition, or where the one before it did. */
  private void sendVersionRecords(List<Sent> sent) {
    for (Sent it : sent) {
      Table table = it.version.table();
      List<Long> offsets = new ArrayList<>(catalog.head(table).offsets());
      it.last.forEach((partition, ack) -> offsets.set(partition, Answers.of(ack).offset() + 1));
      Version record = it.version.record().withOffsets(List.copyOf(offsets));
      catalog = catalog.with(catalog.head(table).withOffsets(record.offsets()));
      journal.write(
          journal.sharding().ofTable(table.id()),
          new JournalRecord.Write(
              StoreKeys.version(table.id(), record.number()), VersionCodec.write(record)));
    }
  }
}
