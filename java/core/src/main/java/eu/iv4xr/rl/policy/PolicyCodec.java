package eu.iv4xr.rl.policy;

import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.environment.generic.InvalidActionException;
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
      String why = observations.space().whyOutside(observation, true).orElseThrow(() -> e);
      throw new IllegalArgumentException("the observation does not fit its space: " + why, e);
    }
  }

  public A read(ByteBuffer frame, Input tail) {
    try {
      return actions.read(frame, 0, tail);
    } catch (InvalidActionException e) {
      throw new PolicyException("the policy's action is outside its space: " + e.getMessage(), e);
    }
  }
}
