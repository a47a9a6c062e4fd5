package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.Objects;

/**
 * One actor of a {@link MultiAgentEnvironment}. Where agents have values of different types, {@code
 * O} and {@code A} are supertypes of them all.
 *
 * @param name by PettingZoo's custom a role and a number, such as {@code player_0}
 * @param masked whether Python observes {@code {"observation": ..., "action_mask": ...}}
 */
public record Agent<O, A>(
    String name,
    RLSpace<? extends O> observationSpace,
    RLSpace<? extends A> actionSpace,
    boolean masked) {

  public Agent {
    Objects.requireNonNull(name, "name");
    Objects.requireNonNull(observationSpace, "observationSpace");
    Objects.requireNonNull(actionSpace, "actionSpace");
  }

  public Agent(String name, RLSpace<? extends O> observations, RLSpace<? extends A> actions) {
    this(name, observations, actions, false);
  }

  /** This agent, with {@link MultiAgentEnvironment#actionMask(String)} beside each observation. */
  public Agent<O, A> withMask() {
    return new Agent<>(name, observationSpace, actionSpace, true);
  }
}
