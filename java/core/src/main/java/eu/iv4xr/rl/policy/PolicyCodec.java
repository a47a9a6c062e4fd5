package eu.iv4xr.rl.policy;

import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.environment.generic.InvalidActionException;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.nio.ByteBuffer;

/**
 * For implementers of {@link Policy}: the bridge's encoding with its roles swapped, so that Java
 * writes one observation and reads one action.
 */
public record PolicyCodec<O, A>(Layout<O> observations, Layout<A> actions) {
  public void write(O observation, ByteBuffer frame, Output tail) {
    try {
      observations.write(observation, frame, 0, tail);
    } catch (RuntimeException e) {
      throw misfit(observations.space(), observation, e);
    }
  }

  public A read(ByteBuffer frame, Input tail) {
    try {
      return actions.read(frame, 0, tail);
    } catch (InvalidActionException e) {
      throw outside(e);
    }
  }

  /** What to throw when writing an observation has failed: the reason in its own terms, if any. */
  public static <O> RuntimeException misfit(RLSpace<O> space, O observation, RuntimeException e) {
    return space
        .whyOutside(observation, true)
        .<RuntimeException>map(
            why ->
                new IllegalArgumentException("the observation does not fit its space: " + why, e))
        .orElse(e);
  }

  /** What to throw when reading an action has failed. */
  public static PolicyException outside(InvalidActionException e) {
    return new PolicyException("the policy's action is outside its space: " + e.getMessage(), e);
  }
}
