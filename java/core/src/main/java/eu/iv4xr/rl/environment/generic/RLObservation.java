package eu.iv4xr.rl.environment.generic;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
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

  /** Several observations of one state as a dict, with its keys sorted. */
  static <W, V> RLObservation<W, Map<String, V>> dict(
      Map<String, ? extends RLObservation<W, ? extends V>> parts) {
    Map<String, RLObservation<W, ? extends V>> sorted = new TreeMap<>(parts);
    Map<String, RLSpace<? extends V>> spaces = new LinkedHashMap<>();
    sorted.forEach((key, part) -> spaces.put(key, part.space()));
    return of(
        RLSpace.<V>dict(spaces),
        world -> {
          Map<String, V> values = new HashMap<>();
          sorted.forEach((key, part) -> values.put(key, part.observe(world)));
          return values;
        });
  }
}
