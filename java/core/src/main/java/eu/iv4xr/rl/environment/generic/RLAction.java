package eu.iv4xr.rl.environment.generic;

import java.util.List;
import java.util.function.Function;

/**
 * What the agent can do to a system.
 *
 * @param <A> the action type
 * @param <C> the system's command type
 */
public interface RLAction<A, C> {
  RLSpace<A> space();

  C command(A action);

  static <A, C> RLAction<A, C> of(RLSpace<A> space, Function<? super A, ? extends C> command) {
    return new RLAction<>() {
      @Override
      public RLSpace<A> space() {
        return space;
      }

      @Override
      public C command(A action) {
        return command.apply(action);
      }
    };
  }

  /** For a space whose values are the commands themselves. */
  static <C> RLAction<C, C> of(RLSpace<C> space) {
    return of(space, action -> action);
  }

  /** A discrete space in which action i is command i. */
  static <C> RLAction<Integer, C> among(List<? extends C> commands) {
    List<C> fixed = List.copyOf(commands);
    return of(RLSpace.discrete(fixed.size()), fixed::get);
  }
}
