package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.testing.episodes.Episode;
import java.util.Arrays;
import java.util.List;

/** An episode so far. Trails that begin alike share their beginning, so keeping one is free. */
final class Trail {
  final long seed;
  final int length;
  final Object action;
  private final Trail before;

  /** Counts the episodes that went on from here, from anywhere. Instances may race for it. */
  int turns;

  /** A hash of the observation at its end, in a guided search. */
  long state;

  Trail(long seed) {
    this.seed = seed;
    length = 0;
    action = null;
    before = null;
  }

  Trail(Trail before, Object action) {
    seed = before.seed;
    length = before.length + 1;
    this.action = action;
    this.before = before;
    turns = before.turns + 7;
  }

  /** The trail after each of its steps. */
  Trail[] steps() {
    Trail[] steps = new Trail[length];
    for (Trail at = this; at.length > 0; at = at.before) {
      steps[at.length - 1] = at;
    }
    return steps;
  }

  /** The last actions, or all if there are fewer. */
  List<Object> last(int count) {
    Object[] actions = new Object[Math.min(count, length)];
    Trail at = this;
    for (int i = actions.length - 1; i >= 0; i--, at = at.before) {
      actions[i] = at.action;
    }
    return Arrays.asList(actions);
  }

  Episode episode() {
    return new Episode(seed, last(length));
  }
}
