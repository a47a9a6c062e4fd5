package eu.iv4xr.rl.environment.check;

import eu.iv4xr.rl.environment.generic.DiscreteSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.MultiDiscreteSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.Arrays;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Draws actions at random from those that a mask allows. */
final class RandomActions {
  private RandomActions() {}

  /**
   * Empty if the action is a single choice and the mask allows none. Among several elements, one
   * that is allowed no value has nothing to do, and takes its first. A null mask allows everything.
   */
  @SuppressWarnings("unchecked")
  static <A> Optional<A> draw(RLSpace<A> space, boolean[] mask, RandomGenerator random) {
    if (mask == null) {
      return Optional.of(space.sample(random));
    } else if (space instanceof MappedSpace<?, A> mapped) {
      return decoded(mapped, mask, random);
    } else if (space instanceof DiscreteSpace discrete) {
      return (Optional<A>)
          pick(new int[] {discrete.n()}, mask, random).map(picks -> discrete.start() + picks[0]);
    } else if (space instanceof MultiDiscreteSpace multi) {
      return (Optional<A>)
          pick(multi.counts(), mask, random)
              .map(
                  picks ->
                      IntStream.range(0, picks.length)
                          .map(i -> picks[i] + multi.starts()[i])
                          .toArray());
    }
    int[] pairs = new int[mask.length / 2];
    Arrays.fill(pairs, 2);
    return (Optional<A>) pick(pairs, mask, random).map(RandomActions::flags);
  }

  private static <B, A> Optional<A> decoded(
      MappedSpace<B, A> space, boolean[] mask, RandomGenerator random) {
    return draw(space.base(), mask, random).map(space.decode());
  }

  private static Optional<int[]> pick(int[] counts, boolean[] mask, RandomGenerator random) {
    int[] picks = new int[counts.length];
    int[] values = new int[Arrays.stream(counts).max().orElse(0)];
    int start = 0;
    for (int i = 0; i < counts.length; i++) {
      int allowed = 0;
      for (int value = 0; value < counts[i]; value++) {
        if (mask[start + value]) {
          values[allowed++] = value;
        }
      }
      if (allowed > 0) {
        picks[i] = values[random.nextInt(allowed)];
      } else if (counts.length == 1) {
        return Optional.empty();
      }
      start += counts[i];
    }
    return Optional.of(picks);
  }

  private static boolean[] flags(int[] picks) {
    boolean[] flags = new boolean[picks.length];
    for (int i = 0; i < flags.length; i++) {
      flags[i] = picks[i] == 1;
    }
    return flags;
  }
}
