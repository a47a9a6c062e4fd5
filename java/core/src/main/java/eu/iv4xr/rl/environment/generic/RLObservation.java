package eu.iv4xr.rl.environment.generic;

import java.util.function.Function;

/**
 * What the agent sees of a system.
 *
 * @param <W> the system's state
 * @param <O> the observation type
 */
public interface RLObservation<W, O> {
  RLSpace<O> space();

  O observe(W world);

  static <W, O> RLObservation<W, O> of(RLSpace<O> space, Function<? super W, ? extends O> view) {
    return new RLObservation<>() {
      @Override
      public RLSpace<O> space() {
        return space;
      }

      @Override
      public O observe(W world) {
        return view.apply(world);
      }
    };
  }
}
