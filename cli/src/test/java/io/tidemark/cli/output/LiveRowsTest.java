package io.tidemark.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LiveRowsTest {
  @Test
  void withoutAKeyADeleteTakesOneCopy() {
    LiveRows rows = new LiveRows(null);
    List.of("a", "b", "b", "b").forEach(value -> rows.add(List.of(value)));
    List.of("a", "b").forEach(value -> rows.delete(List.of(value)));
    rows.settle();
    assertThat(rows.last(10)).containsExactly(List.of("b"), List.of("b"));
    assertThat(rows.count()).isEqualTo(2);
  }

  @Test
  void anEndlessResultKeepsItsNewestRows() {
    LiveRows rows = new LiveRows(List.of(0));
    for (long id = 0; id < 25_000; id++) {
      rows.add(List.of(id));
    }
    assertThat(rows.last(2)).containsExactly(List.of(24_998L), List.of(24_999L));
    assertThat(rows.count()).isEqualTo(10_000);
    assertThat(rows.isWhole()).isFalse();
  }
}
