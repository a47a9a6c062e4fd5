package eu.iv4xr.rl.environment.generic;

import java.util.Optional;
import java.util.random.RandomGenerator;

/** Arrays of flags. Python sees int8. */
public record MultiBinarySpace(Shape shape) implements RLSpace<boolean[]> {
  public MultiBinarySpace {
    if (shape.dimensions().isEmpty() || shape.size() == 0) {
      throw new IllegalArgumentException(
          "a multi-binary space needs positive dimensions, not " + shape.dimensions());
    }
  }

  @Override
  public boolean[] sample(RandomGenerator random) {
    boolean[] value = new boolean[shape.size()];
    for (int i = 0; i < value.length; i++) {
      value[i] = random.nextBoolean();
    }
    return value;
  }

  @Override
  public Optional<String> whyOutside(boolean[] value, boolean nanAllowed) {
    return shape.whyNotFilledBy(value);
  }
}
