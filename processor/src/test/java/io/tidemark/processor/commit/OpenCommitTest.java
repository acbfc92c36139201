package io.tidemark.processor.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OpenCommitTest {
  private final OpenCommit commit = new OpenCommit();
  private final AtomicInteger closes = new AtomicInteger();

  @Test
  void abandoningWakesAWriterThatTheClosedProducerLeavesWaiting() {
    commit.begin(closes::incrementAndGet);
    new Thread(commit::abandon).start();

    assertThatThrownBy(new CountDownLatch(1)::await).isInstanceOf(InterruptedException.class);
    assertThat(commit.end()).isTrue();
    assertThat(closes).hasValue(1);
  }

  @Test
  void theInterruptDoesNotReachTheRecovery() {
    commit.begin(closes::incrementAndGet);
    commit.abandon();

    assertThat(commit.end()).isTrue();
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void aCommitThatHasEndedIsLeftAlone() {
    commit.begin(closes::incrementAndGet);
    assertThat(commit.end()).isFalse();
    commit.abandon();

    assertThat(closes).hasValue(0);
    assertThat(Thread.interrupted()).isFalse();
  }
}
