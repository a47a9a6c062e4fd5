package eu.iv4xr.rl.runtime.isolation;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Remembers the answers of a recursive analysis, so that it asks each question once. A question
 * that leads back to itself, or lies too deep, gets the cautious answer.
 */
final class Answers<Q, A> {
  private static final int MAX_DEPTH = 50;

  private final Map<Q, A> known = new HashMap<>();
  private final A cautious;
  private int depth;

  Answers(A cautious) {
    this.cautious = cautious;
  }

  A get(Q question, Supplier<A> workOut) {
    if (!known.containsKey(question) && depth < MAX_DEPTH) {
      known.put(question, cautious);
      depth++;
      try {
        known.put(question, workOut.get());
      } finally {
        depth--;
      }
    }
    return known.getOrDefault(question, cautious);
  }
}
