package eu.iv4xr.rl.search;

import eu.iv4xr.rl.search.probes.Feedback;
import java.util.List;
import java.util.SplittableRandom;

/** Notes what is new in each step, and says where the next episode should go on from. */
final class Guide {
  /** A branch that one instance has reached, for the others. */
  record Discovery(int branch, Trail way) {}

  /** What a new number and a new observation are worth, beside a new branch. */
  private static final double VALUE_WORTH = 0.05;

  private static final double STATE_WORTH = 0.01;

  private static final int LONGEST_PHRASE = 8;

  private final Strategies strategies = new Strategies();
  private final Archive code = new Archive();
  private final Archive values = new Archive();
  private final Archive states = new Archive();

  /** For each branch, in how many episodes it was reached. */
  private final int[] reached = new int[Feedback.BRANCHES];

  private final long[] numbers = new long[Glance.MOST_NUMBERS];
  private final Feedback feedback;
  private final Glance glance;
  private final List<Discovery> shared;
  private int sharedTaken;
  private long hash;
  private Strategies.Strategy strategy;
  private double worth;

  /**
   * @param shared is thread-safe, and only grows
   */
  Guide(Feedback feedback, Glance glance, List<Discovery> shared) {
    this.feedback = feedback;
    this.glance = glance;
    this.shared = shared;
  }

  /** The way to play again before going on at random; null for an episode from a new seed. */
  Trail start(SplittableRandom random) {
    for (; sharedTaken < shared.size(); sharedTaken++) {
      Discovery discovery = shared.get(sharedTaken);
      if (reached[discovery.branch] == 0) {
        reached[discovery.branch] = 1;
        code.note(discovery.branch, discovery.way);
      }
    }
    worth = 0;
    strategy = strategies.next(each -> archive(each) == null || !archive(each).isEmpty());
    return archive(strategy) == null ? null : archive(strategy).choose(random);
  }

  /** The last steps of a way to some rare branch, which may do something else in another state. */
  List<Object> phrase(SplittableRandom random) {
    return code.isEmpty()
        ? List.of()
        : code.rare(random).last(2 + random.nextInt(LONGEST_PHRASE - 1));
  }

  private Archive archive(Strategies.Strategy of) {
    return switch (of) {
      case CHANCE -> null;
      case CODE -> code;
      case VALUES -> values;
      case STATES -> states;
    };
  }

  void noteReset(Instance<?, ?> instance) {
    glance.at(instance);
    instance.trail().state = glance.hash;
  }

  /** Takes in a step after which the episode can go on. */
  void note(Instance<?, ?> instance) {
    Trail way = instance.trail();
    int rarest = -1;
    for (int i = feedback.freshCount() - 1; i >= 0; i--) {
      int branch = feedback.fresh(i);
      rarest = rarest < 0 || reached[branch] < reached[rarest] ? branch : rarest;
      reached[branch]++;
    }
    if (rarest >= 0 && code.note(rarest, way) && reached[rarest] == 1) {
      worth += 1;
      shared.add(new Discovery(rarest, way));
    }
    if (feedback.approach() != 0 && values.note(~feedback.approach(), way)) {
      worth += VALUE_WORTH;
    }
    glance.at(instance);
    way.state = glance.hash;
    if (glance.hash == hash) {
      return;
    }
    hash = glance.hash;
    worth += glance.count != 1 && states.note(hash, way) ? STATE_WORTH : 0;
    for (int i = 0; i < glance.count; i++) {
      if (glance.numbers[i] != numbers[i]) {
        numbers[i] = glance.numbers[i];
        worth += values.note(numbers[i] * 0x10001 + i * 0x1_0000_0000L, way) ? VALUE_WORTH : 0;
      }
    }
  }

  void end(int steps, boolean newFault) {
    strategies.account(strategy, steps, worth + (newFault ? 1 : 0));
  }
}
