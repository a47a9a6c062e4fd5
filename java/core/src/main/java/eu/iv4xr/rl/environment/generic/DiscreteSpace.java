package eu.iv4xr.rl.environment.generic;

import java.util.Optional;
import java.util.random.RandomGenerator;

/** The integers in [start, start + n). */
public record DiscreteSpace(int n, int start) implements RLSpace<Integer> {
  public DiscreteSpace {
    if (n < 1 || (long) start + n - 1 > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a discrete space cannot have " + n + " values from " + start);
    }
  }

  @Override
  public Integer sample(RandomGenerator random) {
    return start + random.nextInt(n);
  }

  @Override
  public Optional<String> whyOutside(Integer value, boolean nanAllowed) {
    return value == null ? Optional.of("it is null") : whyOutside(value.longValue());
  }

  /** As the general method, for a number that may not fit an int. */
  public Optional<String> whyOutside(long value) {
    return value >= start && value < (long) start + n
        ? Optional.empty()
        : Optional.of(value + " is not an integer from " + start + " to " + (start + n - 1));
  }
}
