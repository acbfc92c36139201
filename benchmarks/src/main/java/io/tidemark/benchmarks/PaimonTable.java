package io.tidemark.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.query.LocalTableQuery;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.table.sink.StreamWriteBuilder;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.StreamTableScan;
import org.apache.paimon.table.source.TableScan;
import org.jspecify.annotations.Nullable;

/** A bucket has one writer, so this table is not {@link Table.Shared}. */
final class PaimonTable implements Table.Keyed, Table.Versioned, Table.Followed {
  private static final int AMOUNT = 3;

  private final Paimon paimon;
  private final FileStoreTable table;
  private final StreamTableWrite write;
  private final StreamTableCommit commit;

  /** Whether a commit waits for compaction, which is what writes the changelog. */
  private final boolean recordsChanges;

  private long commits;
  private @Nullable LocalTableQuery lookups;

  PaimonTable(Paimon paimon, FileStoreTable table) {
    this.paimon = paimon;
    this.table = table;
    StreamWriteBuilder builder = table.newStreamWriteBuilder();
    write = builder.newWrite();
    write.withIOManager(paimon.scratch);
    commit = builder.newCommit();
    recordsChanges = table.coreOptions().needLookup();
  }

  @Override
  public void upsert(List<Row> rows) throws Exception {
    forgetLookups();
    for (Row row : rows) {
      write.write(
          GenericRow.of(
              row.id(),
              row.customer(),
              BinaryString.fromString(row.status()),
              row.amount(),
              BinaryString.fromString(row.note())));
    }
    commit(recordsChanges);
  }

  /** Bulk updates can fill every level, and then each small commit rewrites a large file. */
  @Override
  public void settle() throws Exception {
    forgetLookups();
    write.compact(BinaryRow.EMPTY_ROW, 0, true);
    commit(true);
  }

  private void commit(boolean awaitCompaction) throws Exception {
    commits++;
    commit.commit(commits, write.prepareCommit(awaitCompaction, commits));
  }

  @Override
  public Row read(long id) throws IOException {
    if (lookups == null) {
      lookups = table.newLocalTableQuery().withIOManager(paimon.scratch);
      for (Split split : table.newReadBuilder().newScan().plan().splits()) {
        lookups.refreshFiles(BinaryRow.EMPTY_ROW, 0, List.of(), ((DataSplit) split).dataFiles());
      }
    }
    return row(Objects.requireNonNull(lookups.lookup(BinaryRow.EMPTY_ROW, 0, GenericRow.of(id))));
  }

  @Override
  public void scan(Consumer<Row> rows) throws IOException {
    ReadBuilder read = table.newReadBuilder();
    each(read, read.newScan().plan(), row -> rows.accept(row(row)));
  }

  @Override
  public long version() {
    return table.latestSnapshot().orElseThrow().id();
  }

  @Override
  public Totals totals() throws IOException {
    return totals(table);
  }

  @Override
  public Totals totalsAt(long version) throws IOException {
    return totals(table.copy(Map.of("scan.snapshot-id", Long.toString(version))));
  }

  private static Totals totals(FileStoreTable table) throws IOException {
    ReadBuilder read = table.newReadBuilder().withProjection(new int[] {AMOUNT});
    long[] sums = new long[2];
    each(
        read,
        read.newScan().plan(),
        row -> {
          sums[0]++;
          sums[1] += row.getLong(0);
        });
    return new Totals(sums[0], sums[1]);
  }

  @Override
  public Table createMirror() throws Exception {
    return paimon.create(table.name() + "_mirror", "none");
  }

  /** The position is stored after the mirror's commit, and so is not atomic with it. */
  @Override
  public Step follow(Table mirror) {
    ReadBuilder read =
        table
            .copy(Map.of("consumer-id", "mirror", "consumer.expiration-time", "1 d"))
            .newReadBuilder();
    StreamTableScan scan = read.newStreamScan();
    scan.restore(version() + 1);
    return () -> {
      List<Row> changed = new ArrayList<>();
      long latest = version();
      while (scan.checkpoint() <= latest) {
        each(
            read,
            scan.plan(),
            row -> {
              if (row.getRowKind().isAdd()) {
                changed.add(row(row));
              }
            });
      }
      mirror.upsert(changed);
      scan.notifyCheckpointComplete(scan.checkpoint());
    };
  }

  private static void each(ReadBuilder read, TableScan.Plan plan, Consumer<InternalRow> rows)
      throws IOException {
    read.newRead().createReader(plan).forEachRemaining(rows);
  }

  private static Row row(InternalRow row) {
    return new Row(
        row.getLong(0),
        row.getLong(1),
        row.getString(2).toString(),
        row.getLong(AMOUNT),
        row.getString(4).toString());
  }

  private void forgetLookups() throws IOException {
    if (lookups != null) {
      lookups.close();
      lookups = null;
    }
  }

  @Override
  public void close() throws IOException {
    forgetLookups();
    try {
      write.close();
      commit.close();
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
