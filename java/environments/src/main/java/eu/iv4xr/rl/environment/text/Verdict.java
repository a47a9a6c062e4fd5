package eu.iv4xr.rl.environment.text;

import java.util.Objects;

/**
 * What an answer was worth.
 *
 * @param score from 0, wrong, to 1, right
 * @param feedback what the agent is told
 */
public record Verdict(double score, String feedback) {
  public Verdict {
    if (!(score >= 0 && score <= 1)) {
      throw new IllegalArgumentException("the score is " + score + "; it must be from 0 to 1");
    }
    Objects.requireNonNull(feedback, "feedback");
  }

  /** Full marks or none. */
  public static Verdict of(boolean right) {
    return right ? new Verdict(1, "That is right.") : new Verdict(0, "That is wrong.");
  }
}
