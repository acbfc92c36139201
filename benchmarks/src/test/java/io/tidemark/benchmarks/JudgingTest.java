package io.tidemark.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The parts that decide whether an answer is right, and whether a target holds. */
class JudgingTest {
  /** Keeps what it is given as a log, from which a test can take rows away. */
  private static final class Log implements Table {
    final List<Row> written = new ArrayList<>();

    @Override
    public void upsert(List<Row> rows) {
      written.addAll(rows);
    }

    @Override
    public void scan(Consumer<Row> rows) {
      written.forEach(rows);
    }

    @Override
    public void close() {}
  }

  @Test
  void aLostUpdateIsAWrongAnswer() throws Exception {
    Log table = new Log();
    Workloads workloads = new Workloads(table, 1_000, Duration.ZERO);
    workloads.insert();
    workloads.update(100);
    workloads.check();

    table.written.remove(table.written.size() - 1);

    assertThatThrownBy(workloads::check).hasMessageContaining("should be 1000, but is 999");
  }

  @Test
  void percentilesAreByNearestRank() {
    Samples samples =
        new Samples(LongStream.rangeClosed(1, 200).map(i -> (201 - i) * 1_000_000).toArray());

    assertThat(samples.medianMillis()).isEqualTo(100);
    assertThat(samples.percentileMillis(99)).isEqualTo(198);
  }

  @Test
  void onlyPostgresIsComparedWithTheServerThatSyncs() {
    Report report = new Report();
    report.add(Entrant.TIDEMARK, Figure.INSERTS, 200_400);
    report.add(Entrant.TIDEMARK_FSYNC, Figure.INSERTS, 75_000);
    report.add(Entrant.FLUSS, Figure.INSERTS, 50_000);
    report.add(Entrant.POSTGRES, Figure.INSERTS, 50_000);

    assertThat(report.markdown())
        .contains("| W1a, ascending inserts, rows/s | 200,000 | 50,000 | 75,000 | 50,000 |")
        .contains("| W1a ÷ Fluss | ≥ 2 | 4.01 | yes |")
        .contains("| W1a ÷ PostgreSQL, with fsync | ≥ 2 | 1.5 | **no** |")
        .doesNotContain("Paimon");
  }
}
