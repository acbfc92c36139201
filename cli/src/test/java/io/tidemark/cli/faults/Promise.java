package io.tidemark.cli.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The seven promises, each as an invariant of a history. */
enum Promise {
  STATEMENTS_ARE_ATOMIC(Checker::atomicity),
  ACKNOWLEDGED_WRITES_LAST_AND_ARE_SEEN(Checker::durability),
  READS_SEE_WHOLE_VERSIONS_AT_ONE_POINT(Checker::snapshots),
  WRITERS_AND_CONSUMERS_TAKE_TURNS(Checker::serialOrder),
  KAFKA_HOLDS_EVERYTHING(Checker::rebuilding),
  LOST_HISTORY_IS_AN_ERROR(Checker::wholeHistory),
  OUTCOMES_ARE_TRUE_AND_RETRIES_SAFE(Checker::outcomes);

  @SuppressWarnings("ImmutableEnumChecker") // A method reference holds no state.
  private final Consumer<Checker> check;

  Promise(Consumer<Checker> check) {
    this.check = check;
  }

  List<String> violations(History history) {
    List<String> violations = new ArrayList<>();
    check.accept(new Checker(history, violations));
    return violations;
  }
}
