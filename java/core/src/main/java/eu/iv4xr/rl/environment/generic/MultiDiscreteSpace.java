package eu.iv4xr.rl.environment.generic;

import java.util.Arrays;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Arrays whose element i is in [starts[i], starts[i] + counts[i]). Python sees int64. */
public record MultiDiscreteSpace(int[] counts, int[] starts, Shape shape)
    implements RLSpace<int[]> {
  public MultiDiscreteSpace {
    counts = counts.clone();
    starts = starts.clone();
    if (counts.length != shape.size() || starts.length != shape.size()) {
      throw new IllegalArgumentException(
          "shape %s needs %d counts and starts, but there are %d and %d"
              .formatted(shape.dimensions(), shape.size(), counts.length, starts.length));
    }
    if (Arrays.stream(counts).anyMatch(count -> count < 1)) {
      throw new IllegalArgumentException("counts must be positive: " + Arrays.toString(counts));
    }
  }

  /** The space of one element. */
  public DiscreteSpace element(int index) {
    return new DiscreteSpace(counts[index], starts[index]);
  }

  @Override
  public int[] sample(RandomGenerator random) {
    return IntStream.range(0, counts.length).map(i -> element(i).sample(random)).toArray();
  }

  @Override
  public Optional<String> whyOutside(int[] value, boolean nanAllowed) {
    Optional<String> fault = shape.whyNotFilledBy(value);
    for (int i = 0; fault.isEmpty() && i < counts.length; i++) {
      fault = Parts.whyOutside("element", i, element(i), value[i], nanAllowed);
    }
    return fault;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof MultiDiscreteSpace space
        && shape.equals(space.shape)
        && Arrays.equals(counts, space.counts)
        && Arrays.equals(starts, space.starts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(counts);
  }

  @Override
  public String toString() {
    return "MultiDiscrete(" + Arrays.toString(counts) + ")";
  }
}
