package eu.iv4xr.rl.environment.check;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.GraphSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.OneOfSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.SequenceSpace;
import eu.iv4xr.rl.environment.generic.Step;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an agent would see after one reset or step, as text that later changes cannot reach.
 *
 * @param when which call this was
 * @param parts each leaf of the observation, the reward, the end flags and the mask, by name
 */
record Moment(String when, Map<String, String> parts) {
  private static final String MASK = "the action mask";
  private static final int LONGEST_ARRAY_SHOWN = 16;

  static <O> Moment of(String when, RLSpace<O> space, Step<O> step, boolean[] mask) {
    Moment moment = new Moment(when, new LinkedHashMap<>());
    moment.add("the observation", space, step.observation());
    moment.parts.put("the reward", show(step.reward()));
    moment.parts.put("terminated", show(step.terminated()));
    moment.parts.put("truncated", show(step.truncated()));
    moment.parts.put(MASK, show(mask));
    return moment;
  }

  Map<String, String> withoutMask() {
    Map<String, String> own = new LinkedHashMap<>(parts);
    own.remove(MASK);
    return own;
  }

  /** The first difference between two plays of the same length. */
  static Optional<String> difference(List<Moment> first, List<Moment> second) {
    for (int i = 0; i < first.size(); i++) {
      for (Map.Entry<String, String> part : first.get(i).parts.entrySet()) {
        String other = second.get(i).parts.get(part.getKey());
        if (!part.getValue().equals(other)) {
          return Optional.of(
              "after %s, %s was %s once and %s the next time"
                  .formatted(first.get(i).when, part.getKey(), part.getValue(), other));
        }
      }
    }
    return Optional.empty();
  }

  static String show(Object value) {
    if (value == null || !value.getClass().isArray()) {
      return String.valueOf(value);
    }
    Object[] boxed = {value};
    if (Array.getLength(value) > LONGEST_ARRAY_SHOWN) {
      return "an array with hash %08x".formatted(Arrays.deepHashCode(boxed));
    }
    String nested = Arrays.deepToString(boxed);
    return nested.substring(1, nested.length() - 1);
  }

  @SuppressWarnings("unchecked")
  private <T> void add(String name, RLSpace<T> space, Object part) {
    T value = (T) part;
    if (value == null) {
      parts.put(name, "null");
    } else if (space instanceof MappedSpace<?, T> mapped) {
      add(name, mapped.base(), mapped.encode().apply(value));
    } else if (space instanceof ProductSpace<T> product) {
      product
          .fields()
          .forEach(
              field ->
                  add(
                      name + "['" + field.name() + "']",
                      field.space(),
                      field.getter().apply(value)));
    } else if (space instanceof SequenceSpace<?> sequence) {
      addAll(name, sequence.element(), (List<?>) value);
    } else if (space instanceof OneOfSpace<?> oneOf && value instanceof Choice<?> choice) {
      parts.put("the option of " + name, show(choice.index()));
      add(name, oneOf.options().get(choice.index()), choice.value());
    } else if (space instanceof GraphSpace<?, ?> graphs && value instanceof Graph<?, ?> graph) {
      addAll(name + ".nodes", graphs.nodes(), graph.nodes());
      graphs.edges().ifPresent(edges -> addAll(name + ".edges", edges, graph.edges()));
      parts.put(name + ".edge_links", show(graph.links()));
    } else {
      parts.put(name, show(value));
    }
  }

  private void addAll(String name, RLSpace<?> space, List<?> items) {
    parts.put("the length of " + name, show(items.size()));
    for (int i = 0; i < items.size(); i++) {
      add(name + "[" + i + "]", space, items.get(i));
    }
  }
}
