package io.tidemark.processor.commit;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.processor.catalog.CatalogEdit;
import io.tidemark.processor.catalog.Counters;
import io.tidemark.processor.catalog.EntryKey;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.catalog.TableHead;
import io.tidemark.processor.change.ChangeSet;
import io.tidemark.processor.change.EncodedRows;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.change.Version;
import io.tidemark.processor.merge.Resolution;
import io.tidemark.processor.store.JournalRecord;
import io.tidemark.processor.store.Receipts;
import io.tidemark.schemas.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One proposal, checked in full and numbered, before any of it is sent. Making one changes nothing,
 * so a proposal that fails here leaves its neighbours in the group untouched.
 */
final class CommitPlan {

  /**
   * A version to write. Its record still lacks the offsets, which are known once it is sent.
   *
   * @param changes null for a CREATE
   */
  record NewVersion(Table table, Version record, @Nullable ChangeSet changes) {}

  /** Changes to store that make no version: they only remember deletes. */
  record Silent(long table, ChangeSet changes) {}

  record StoredReceipt(String requestId, JournalRecord.Write write) {}

  private final Proposal proposal;
  private final Set<EntryKey> edited = new LinkedHashSet<>();
  private final List<NewVersion> versions = new ArrayList<>();
  private final List<Silent> silent = new ArrayList<>();
  private final Map<Long, ChangeSet> changed = new HashMap<>();
  private final @Nullable StoredReceipt receipt;
  private Catalog catalog;
  private long time;

  /** Each version gets a time after {@code notBefore}, in microseconds since 1970. */
  CommitPlan(Proposal proposal, Catalog start, long notBefore, LongFunction<EncodedRows> rows) {
    this.proposal = proposal;
    catalog = start;
    time = notBefore;
    for (CatalogEdit edit : proposal.edits().apply(start)) {
      apply(edit);
      if (edit.entry() instanceof Table table && start.table(table.id()).isEmpty()) {
        create(table);
      }
    }
    // The versions share one time, so that no moment shows a part of the transaction.
    long at = time + 1;
    for (TableWrite write : proposal.writes()) {
      write(write, rows.apply(write.table()), at);
    }
    Receipt wanted = proposal.receipt();
    receipt =
        wanted == null
            ? null
            : new StoredReceipt(
                wanted.requestId(),
                Receipts.write(wanted.requestId(), wanted.step(), wanted.body().get(), time));
  }

  Proposal proposal() {
    return proposal;
  }

  /** The catalog afterwards, except for the offsets in table heads. */
  Catalog catalog() {
    return catalog;
  }

  /** The highest time used. */
  long time() {
    return time;
  }

  Set<EntryKey> edited() {
    return edited;
  }

  List<NewVersion> versions() {
    return versions;
  }

  List<Silent> silent() {
    return silent;
  }

  /** Everything that the plan does to rows, by table. */
  Map<Long, ChangeSet> changes() {
    return changed;
  }

  @Nullable StoredReceipt receipt() {
    return receipt;
  }

  private void create(Table table) {
    TableHead head = TableHead.first(table, ++time);
    apply(CatalogEdit.put(head));
    versions.add(new NewVersion(table, record(head, Operation.CREATE, List.of()), null));
  }

  private void write(TableWrite write, EncodedRows current, long at) {
    Table table =
        catalog
            .table(write.table())
            .orElseThrow(
                () -> ErrorCode.OBJECT_NOT_FOUND.error("The table was dropped meanwhile."));
    TableHead before = catalog.head(table);
    Resolution resolution = write.resolve(current, before.counters(), at);
    ChangeSet changes = resolution.changes();

    changed.put(table.id(), changes);
    // Expiry moves the first row id without taking the table's lock.
    TableHead head =
        before.withCounters(
            resolution
                .counters()
                .withFirstRowId(before.counters().firstRowId())
                .withRows(before.counters().rows() + changes.growth()));
    if (changes.rowsChanged() > 0) {
      head = head.withVersion(head.version() + 1, at);
      time = at;
      versions.add(
          new NewVersion(table, record(head, write.operation(), proposal.consumed()), changes));
    } else {
      silent.add(new Silent(table.id(), changes));
    }
    if (!head.equals(before)) {
      apply(CatalogEdit.put(head));
    }
    write.numbered(head.version());
  }

  private static Version record(TableHead head, Operation operation, List<Version.Consumed> read) {
    Counters counters = head.counters();
    return new Version(
        head.version(),
        head.time(),
        operation,
        List.of(),
        read,
        counters.nextRowId(),
        counters.clock());
  }

  private void apply(CatalogEdit edit) {
    catalog = catalog.apply(edit);
    edited.add(edit.key());
  }
}
