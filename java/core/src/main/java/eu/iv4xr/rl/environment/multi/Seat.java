package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.BoxSpace;
import eu.iv4xr.rl.environment.generic.DiscreteSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.MultiBinarySpace;
import eu.iv4xr.rl.environment.generic.MultiDiscreteSpace;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.Collections;
import java.util.List;

/**
 * An agent's place in a joint value, which exists also while the agent is absent. A value of fixed
 * size keeps its column in the message, and an absent agent's holds a filler. Any other value is a
 * sequence of one item or none, so that absence costs nothing.
 */
record Seat(RLSpace<Object> space, Object vacant, boolean listed) {
  @SuppressWarnings("unchecked")
  static Seat of(RLSpace<?> own) {
    return hasFixedSize(own)
        ? new Seat((RLSpace<Object>) own, own.sample(new NumpyRandom(0)), false)
        : new Seat((RLSpace<Object>) (RLSpace<?>) RLSpace.sequence(own), List.of(), true);
  }

  private static boolean hasFixedSize(RLSpace<?> space) {
    if (space instanceof ProductSpace<?> product) {
      return product.fields().stream().allMatch(field -> hasFixedSize(field.space()));
    } else if (space instanceof MappedSpace<?, ?> mapped) {
      return hasFixedSize(mapped.base());
    }
    return space instanceof BoxSpace
        || space instanceof DiscreteSpace
        || space instanceof MultiDiscreteSpace
        || space instanceof MultiBinarySpace;
  }

  Object hold(Object value) {
    return listed ? Collections.singletonList(value) : value;
  }

  /** The reverse of {@link #hold}; null for an empty sequence. */
  Object take(Object held) {
    return listed ? ((List<?>) held).stream().findFirst().orElse(null) : held;
  }
}
