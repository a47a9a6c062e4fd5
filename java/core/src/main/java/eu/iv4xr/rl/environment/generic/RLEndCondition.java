package eu.iv4xr.rl.environment.generic;

/**
 * Whether a task is over, in success or failure. Time limits belong in {@link
 * RLEnvironment#maxEpisodeSteps}.
 *
 * @param <W> the system's state
 */
@FunctionalInterface
public interface RLEndCondition<W> {
  boolean isOver(W world);

  static <W> RLEndCondition<W> never() {
    return world -> false;
  }

  /** A condition stated over the observation, and not over the state. */
  static <W, O> RLEndCondition<W> over(
      RLObservation<W, O> observation, RLEndCondition<O> condition) {
    return world -> condition.isOver(observation.observe(world));
  }

  default RLEndCondition<W> or(RLEndCondition<? super W> other) {
    return world -> isOver(world) || other.isOver(world);
  }
}
