package eu.iv4xr.rl.search;

import java.util.function.Predicate;

/** Shares the steps among the ways to start an episode, by what each has lately been finding. */
final class Strategies {
  enum Strategy {
    /** From a new seed. */
    CHANCE(0.4),
    /** From where a branch was reached. */
    CODE(0.2),
    /** From where one number of the observation was new, or a comparison came closer. */
    VALUES(0.05),
    /** From where the whole observation was new. */
    STATES(0.05);

    /** The share that it gets even if it finds nothing. */
    final double least;

    Strategy(double least) {
      this.least = least;
    }
  }

  private static final Strategy[] ALL = Strategy.values();

  /** The share that goes by merit. */
  private static final double FREE = 0.3;

  /** After so many episodes, what was spent and found counts half. */
  private static final int HALF_LIFE = 64;

  private final double[] spent = new double[ALL.length];
  private final double[] found = new double[ALL.length];
  private int episodes;

  /** The strategy that is furthest behind its share. */
  @SuppressWarnings("EnumOrdinal")
  Strategy next(Predicate<Strategy> possible) {
    double total = 0;
    for (int i = 0; i < ALL.length; i++) {
      total += yieldOf(i);
    }
    Strategy chosen = Strategy.CHANCE;
    double least = Double.POSITIVE_INFINITY;
    for (Strategy each : ALL) {
      int i = each.ordinal();
      double used = spent[i] / (each.least + FREE * yieldOf(i) / total);
      if (used < least && possible.test(each)) {
        chosen = each;
        least = used;
      }
    }
    return chosen;
  }

  private double yieldOf(int index) {
    return (found[index] + 0.01) / (spent[index] + 100);
  }

  @SuppressWarnings("EnumOrdinal")
  void account(Strategy strategy, int steps, double worth) {
    spent[strategy.ordinal()] += steps;
    found[strategy.ordinal()] += worth;
    if (++episodes % HALF_LIFE == 0) {
      for (int i = 0; i < ALL.length; i++) {
        spent[i] /= 2;
        found[i] /= 2;
      }
    }
  }
}
