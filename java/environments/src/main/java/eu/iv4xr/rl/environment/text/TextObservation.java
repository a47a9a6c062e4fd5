package eu.iv4xr.rl.environment.text;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLSpace;

/**
 * What the agent of a text gym sees. The components are spelled as Python's keys.
 *
 * @param feedback the reply to the latest action
 * @param current_score the best score of the episode's answers
 */
public record TextObservation(
    String description, String goal, String feedback, long step_count, double current_score) {
  /** Ten times the longest action, so that a reply can quote one. */
  private static final int LONGEST_TEXT = 10 * TextGym.LONGEST_ACTION;

  static RLSpace<TextObservation> space() {
    RLSpace<String> text = RLSpace.text(LONGEST_TEXT);
    return RLSpace.dict(
        TextObservation.class,
        RLSpace.field("description", TextObservation::description, text),
        RLSpace.field("goal", TextObservation::goal, text),
        RLSpace.field("feedback", TextObservation::feedback, text),
        RLSpace.field(
            "step_count",
            TextObservation::step_count,
            // Not bounded by max_steps, which a client's max_episode_steps replaces.
            RLSpace.box(DType.INT64, 0, Integer.MAX_VALUE).map(a -> a[0], n -> new long[] {n})),
        RLSpace.field(
            "current_score",
            TextObservation::current_score,
            RLSpace.box(DType.FLOAT64, 0, 1).map(a -> a[0], x -> new double[] {x})));
  }
}
