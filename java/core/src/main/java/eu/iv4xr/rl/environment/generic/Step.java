package eu.iv4xr.rl.environment.generic;

/**
 * The outcome of one action.
 *
 * @param terminated the task itself ended, in success or failure
 * @param truncated the episode was cut short from outside the task, as by a time limit
 */
public record Step<O>(O observation, double reward, boolean terminated, boolean truncated) {
  public Step(O observation, double reward, boolean terminated) {
    this(observation, reward, terminated, false);
  }

  /** Whether the episode is over, for either reason. */
  public boolean ended() {
    return terminated || truncated;
  }
}
