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
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Sends one group of plans as a Kafka transaction: rows, journal, groups and catalog.
 *
 * <p>A version records the offsets at which its rows end. Where they can be foreseen, everything
 * leaves in one round trip, and the guess is checked before the commit.
 */
final class CommitSender {
  /** The transaction's records on a partition up to some point: how many, and the last of them. */
  private record Tail(TopicPartition partition, long records, Future<RecordMetadata> last) {
    long end() {
      return Answers.of(last).offset() + 1;
    }
  }

  /** A version whose rows are on their way, and where they end on each partition. */
  private record Sent(CommitPlan.NewVersion version, List<Tail> tails) {}

  /** One version's records on a partition so far. */
  private static final class Run {
    long records;
    Future<RecordMetadata> last;

    Run(Future<RecordMetadata> first) {
      last = first;
    }
  }

  private final TransactionalLog log;
  private final List<CommitPlan> plans;
  private final Commit previous;
  private final long number;
  private final JournalSender journal;
  private final Map<TopicPartition, Tail> tails = new HashMap<>();
  private final Map<Tail, Long> guesses = new HashMap<>();
  private Catalog catalog;

  private CommitSender(TransactionalLog log, List<CommitPlan> plans) {
    this.log = log;
    this.plans = plans;
    catalog = plans.get(plans.size() - 1).catalog();
    previous = catalog.commit();
    number = previous.number() + 1;
    journal = new JournalSender(number, previous.sequences(), log::sendJournal);
  }

  /** Leaves the transaction open, and gives the catalog that its commit will make. */
  static Catalog send(TransactionalLog log, List<CommitPlan> plans) {
    while (true) {
      log.begin();
      CommitSender sender = new CommitSender(log, plans);
      Catalog next = sender.sendAll();
      if (sender.confirmGuesses()) {
        return next;
      }
      // The partition is no longer guessed at, so this happens at most once.
      log.abort();
    }
  }

  /** The closing record goes last. */
  private Catalog sendAll() {
    List<Sent> sent = new ArrayList<>();
    Set<EntryKey> edited = new LinkedHashSet<>();
    for (CommitPlan plan : plans) {
      plan.versions().forEach(version -> sent.add(sendRows(plan.catalog(), version)));
      sendStoreWrites(plan);
      plan.proposal().deadLetters().forEach(log::sendAndForget);
      edited.addAll(plan.edited());
    }
    if (tails.keySet().stream().allMatch(partition -> log.ends().guess(partition).isPresent())) {
      sent.forEach(it -> it.tails.forEach(this::guessEnd));
    } else {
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

  private void guessEnd(Tail tail) {
    guesses.put(tail, log.ends().guess(tail.partition).orElseThrow() + tail.records);
  }

  private boolean confirmGuesses() {
    if (!guesses.isEmpty()) {
      log.flush();
    }
    boolean right = guesses.entrySet().stream().allMatch(it -> it.getKey().end() == it.getValue());
    tails.values().forEach(tail -> log.ends().written(tail.partition, tail.records, tail.end()));
    if (!right) {
      tails.keySet().forEach(log.ends()::forget);
    }
    return right;
  }

  private Sent sendRows(Catalog planned, CommitPlan.NewVersion version) {
    Map<Integer, Run> runs = new HashMap<>();
    ChangeSet changes = version.changes();
    if (changes == null) {
      return new Sent(version, List.of());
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
                publish(records, change, runs);
              }
            });
    journal.endVersion(table.id(), record.number(), record.time());
    List<Tail> ends = new ArrayList<>();
    runs.forEach((partition, run) -> ends.add(extend(table, partition, run)));
    return new Sent(version, ends);
  }

  private Tail extend(Table table, int partition, Run run) {
    return tails.compute(
        new TopicPartition(Objects.requireNonNull(table.publication()).topic(), partition),
        (key, before) ->
            new Tail(key, (before == null ? 0 : before.records) + run.records, run.last));
  }

  private void publish(VersionRecords records, Change change, Map<Integer, Run> runs) {
    ProducerRecord<byte[], byte[]> row = records.row(change);
    Future<RecordMetadata> ack = log.send(row);
    Run run = runs.computeIfAbsent(row.partition(), partition -> new Run(ack));
    run.records++;
    run.last = ack;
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
      for (Tail tail : it.tails) {
        offsets.set(
            tail.partition.partition(),
            Objects.requireNonNullElseGet(guesses.get(tail), tail::end));
      }
      Version record = it.version.record().withOffsets(List.copyOf(offsets));
      catalog = catalog.with(catalog.head(table).withOffsets(record.offsets()));
      journal.write(
          journal.sharding().ofTable(table.id()),
          new JournalRecord.Write(
              StoreKeys.version(table.id(), record.number()), VersionCodec.write(record)));
    }
  }
}
