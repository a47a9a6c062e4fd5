package eu.iv4xr.rl.environment.generic;

import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** A value of exactly one of several spaces. */
public record OneOfSpace<V>(List<RLSpace<? extends V>> options) implements RLSpace<Choice<V>> {
  public OneOfSpace {
    options = List.copyOf(options);
    if (options.isEmpty()) {
      throw new IllegalArgumentException("a one-of space needs at least one option");
    }
  }

  @Override
  public Choice<V> sample(RandomGenerator random) {
    int index = random.nextInt(options.size());
    return new Choice<>(index, options.get(index).sample(random));
  }

  @Override
  public Optional<String> whyOutside(Choice<V> choice, boolean nanAllowed) {
    if (choice == null) {
      return Optional.of("it is null");
    }
    int index = choice.index();
    return index < 0 || index >= options.size()
        ? Optional.of("there is no option " + index + " among " + options.size())
        : Parts.whyOutside("option", index, options.get(index), choice.value(), nanAllowed);
  }
}
