package eu.iv4xr.rl.environment.generic;

import java.util.function.ToDoubleFunction;

/**
 * What a step was worth.
 *
 * <p>A lambda of three arguments needs a {@code before} that the command has left unchanged, and
 * the step fails if it has not. {@link #of} and {@link #changeIn} work on a live, mutable system.
 *
 * @param <W> the system's state
 * @param <C> the system's command type
 */
@FunctionalInterface
public interface RLReward<W, C> {
  double reward(W before, C command, W after);

  /** A reward as one environment takes it: told of the state on each side of every command. */
  interface Meter<W, C> {
    default void before(W world) {}

    double after(C command, W world);
  }

  /** A new meter, for one environment. */
  default Meter<W, C> meter() {
    return new AliasGuard<>(this);
  }

  /** A reward that depends only on the state after the command. */
  static <W, C> RLReward<W, C> of(ToDoubleFunction<? super W> value) {
    return new MeteredReward<>(() -> (command, world) -> value.applyAsDouble(world));
  }

  /** A reward that depends only on the command, such as the cost of fuel. */
  static <W, C> RLReward<W, C> ofCommand(ToDoubleFunction<? super C> value) {
    return new MeteredReward<>(() -> (command, world) -> value.applyAsDouble(command));
  }

  /** The score after the command, less the score before it. */
  static <W, C> RLReward<W, C> changeIn(ToDoubleFunction<? super W> score) {
    return new MeteredReward<>(() -> new MeteredReward.Change<>(score));
  }

  /** A reward stated over observations, and not over states. */
  static <W, O, C> RLReward<W, C> over(RLObservation<W, O> observation, RLReward<O, C> reward) {
    return new MeteredReward<>(() -> new MeteredReward.Observed<>(observation, reward.meter()));
  }

  default RLReward<W, C> plus(RLReward<W, C> other) {
    return new MeteredReward<>(() -> new MeteredReward.Sum<>(meter(), other.meter()));
  }
}
