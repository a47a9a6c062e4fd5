package eu.iv4xr.rl.environment.generic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * Lists of any length.
 *
 * @param stack whether Python sees one batch of elements, and not a tuple of them
 */
public record SequenceSpace<E>(RLSpace<E> element, boolean stack) implements RLSpace<List<E>> {
  private static final double STOP_CHANCE = 0.25;

  public SequenceSpace<E> stacked() {
    return new SequenceSpace<>(element, true);
  }

  @Override
  public List<E> sample(RandomGenerator random) {
    List<E> elements = new ArrayList<>();
    do {
      elements.add(element.sample(random));
    } while (random.nextDouble() >= STOP_CHANCE);
    return elements;
  }

  @Override
  public Optional<String> whyOutside(List<E> value, boolean nanAllowed) {
    return value == null
        ? Optional.of("it is null")
        : Parts.whyAnyOutside("item", element, value, nanAllowed);
  }
}
