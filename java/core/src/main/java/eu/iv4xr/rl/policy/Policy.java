package eu.iv4xr.rl.policy;

/**
 * Chooses actions, in an environment's own types.
 *
 * @param <O> the observation type
 * @param <A> the action type
 */
@FunctionalInterface
public interface Policy<O, A> extends AutoCloseable {
  /**
   * An action inside the action space.
   *
   * @param mask what the environment's {@code actionMask()} returns; null for none
   * @throws IllegalArgumentException if the observation or the mask does not fit its space
   * @throws PolicyException if no action could be had
   */
  A act(O observation, boolean[] mask);

  default A act(O observation) {
    return act(observation, null);
  }

  /** Call this when an episode begins. A policy with memory forgets the earlier observations. */
  default void reset() {}

  @Override
  default void close() {}
}
