package io.tidemark.processor.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsedTopicsTest {
  private final UsedTopics topics = new UsedTopics();

  @Test
  void topicsThatAreWrittenInTurnAreNeverMostlyIdle() {
    for (int commit = 0; commit < 10_000; commit++) {
      commit("t" + commit % 2_000);
      assertThat(topics.areMostlyIdle()).isFalse();
    }
  }

  @Test
  void aFewIdleTopicsAreNotWorthANewProducer() {
    IntStream.range(0, 20).forEach(i -> commit("t" + i));
    IntStream.range(0, 10_000).forEach(i -> commit("busy"));

    assertThat(topics.areMostlyIdle()).isFalse();
  }

  @Test
  void manyThatARoundHasNotTouchedAreMostlyIdle() {
    IntStream.range(0, UsedTopics.FEWEST_IDLE).forEach(i -> commit("t" + i));
    IntStream.range(0, 2 * UsedTopics.COMMITS_A_ROUND).forEach(i -> commit("busy"));

    assertThat(topics.areMostlyIdle()).isTrue();
    assertThat(topics.contains("t0")).isTrue();
  }

  private void commit(String topic) {
    topics.add(topic);
    topics.countCommit();
  }
}
