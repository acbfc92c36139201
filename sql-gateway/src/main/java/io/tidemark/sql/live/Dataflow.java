package io.tidemark.sql.live;

import io.tidemark.processor.catalog.Column;
import io.tidemark.processor.catalog.Table;
import io.tidemark.processor.catalog.TableKind;
import io.tidemark.processor.change.Operation;
import io.tidemark.processor.change.Version;
import io.tidemark.processor.feed.Feed;
import io.tidemark.processor.read.Cursor;
import io.tidemark.processor.read.Snapshot;
import io.tidemark.processor.work.Peeking;
import io.tidemark.processor.work.Source;
import io.tidemark.processor.work.Workspace;
import io.tidemark.schemas.type.Times;
import io.tidemark.sql.execute.Executor;
import io.tidemark.sql.function.CallContext;
import io.tidemark.sql.live.Stage.Moment;
import io.tidemark.sql.plan.Compiler;
import io.tidemark.sql.plan.Plan;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs an {@link IncrementalPlan}: turns each step of its source into the net change of its result,
 * at a cost that follows the step's size. The changes are made as they are pulled, and must be
 * drained while the snapshot is open and before the next step. After a failure it can only be
 * closed. For one thread at a time.
 */
public final class Dataflow implements AutoCloseable {
  /** The stages' keys start with their numbers, from 1. */
  private static final byte[] CLOCK = {0};

  private final Analysis analysis;
  private final State state;
  private final Compiler compiler;
  private final List<Stage> stages = new ArrayList<>();
  private LocalDateTime now = Times.ofMicros(0);

  /** The workspace must last as long as this does. */
  public Dataflow(IncrementalPlan plan, Workspace workspace) {
    this.analysis = plan.analysis();
    this.state = new State(workspace);
    this.compiler = new Compiler(CallContext.of(() -> now, workspace::check));
    for (Function<Stage.Setting, Stage> stage : analysis.stages()) {
      stages.add(stage.apply(new Stage.Setting(compiler, workspace, state, stages.size() + 1)));
    }
  }

  /** One whose state is stored through {@link #takeStateChanges}, and fits only the same query. */
  public static Dataflow stored(IncrementalPlan plan, Workspace workspace) {
    Dataflow dataflow = new Dataflow(plan, workspace);
    dataflow.state.startJournal();
    return dataflow;
  }

  /** Restores an entry of the state, before the first step. */
  public void load(byte[] key, byte[] value) {
    state.load(key, value);
  }

  /** Gives each entry of the state that changed since the last call; null where it was removed. */
  public void takeStateChanges(BiConsumer<byte[], byte @Nullable []> receiver) {
    state.takeJournal(receiver);
  }

  /** The result in the snapshot. A stream that is followed from now on counts as empty. */
  public Source<Delta> start(Snapshot snapshot) {
    Source<Delta> rows = Source.empty();
    if (analysis.leaf() instanceof Plan.Scan scan && !givesEvents(scan.table())) {
      Plan current = new PlannedColumns(scan).read(snapshot.catalog(), OptionalLong.empty());
      rows = new SignedRows(Executor.open(current, snapshot), row -> row, key(scan));
    }
    return run(rows, new Moment(snapshot, Times.micros(snapshot.now()), clock(), clock()));
  }

  /** The effect of a step of the source's feed, whose cursor it closes. */
  public Source<Delta> apply(Snapshot snapshot, Feed.Step step) {
    if (!(analysis.leaf() instanceof Plan.Scan scan)) {
      step.rows().close();
      return start(snapshot);
    }
    Source<Delta> rows = changes(scan, step.table(), step.rows());
    if (!givesEvents(scan.table())) {
      return run(rows, new Moment(snapshot, Times.micros(snapshot.now()), clock(), clock()));
    }
    Version version = snapshot.held(step.table(), step.version()).details();
    // A repair changes what the stream has stored, and nothing of what has flowed through it.
    Peeking<Object[]> events =
        new Peeking<>(
            rows.filter(row -> row.before() == null && version.operation() != Operation.RESTORE)
                .map(row -> Objects.requireNonNull(row.after())));
    Object[] first = events.peek();
    long earliest =
        first != null && first[scan.table().position(Column.ROWTIME)] instanceof LocalDateTime time
            ? Times.micros(time)
            : step.clock();
    // Only RESET takes a native stream back in time.
    long before = earliest < clock() ? Moment.NEVER : clock();
    return run(
        events.map(Delta::appended), new Moment(snapshot, version.time(), before, step.clock()));
  }

  /** The effect of a foreign stream's next rows. Its clock is their highest ROWTIME so far. */
  public Source<Delta> apply(Snapshot snapshot, List<Object[]> rows) {
    if (!(analysis.leaf() instanceof Plan.Foreign foreign)) {
      return start(snapshot);
    }
    int rowtime = foreign.stream().rowtimePosition();
    long clock =
        rows.stream()
            .mapToLong(row -> Times.micros((LocalDateTime) row[rowtime]))
            .reduce(clock(), Math::max);
    return run(
        Source.of(rows).map(Delta::appended),
        new Moment(snapshot, Times.micros(snapshot.now()), clock(), clock));
  }

  @Override
  public void close() {
    state.close();
  }

  private Source<Delta> changes(Plan.Scan scan, Table today, Cursor rows) {
    PlannedColumns columns = new PlannedColumns(scan);
    return new SignedRows(
        rows, columns.fits(today) ? row -> row : compiler.compile(columns.over(today)), key(scan));
  }

  private static List<Integer> key(Plan.Scan scan) {
    return scan.table().keyPositions();
  }

  private boolean givesEvents(Table table) {
    return table.kind() == TableKind.NATIVE_STREAM && analysis.purpose() == Analysis.Purpose.LIVE;
  }

  private long clock() {
    return state.number(CLOCK, Moment.NEVER);
  }

  private Source<Delta> run(Source<Delta> input, Moment moment) {
    now = moment.snapshot().now();
    if (analysis.hasWindows() && moment.clock() != Moment.NEVER) {
      state.put(CLOCK, out -> out.writeLong(moment.clock()));
    }
    Source<Delta> changes = input.filter(Delta::changes);
    for (Stage stage : stages) {
      changes = stage.apply(changes, moment);
    }
    return changes;
  }
}
