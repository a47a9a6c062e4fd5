package eu.iv4xr.rl.environment.generic;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * How a person plays an environment.
 *
 * @param keys each key's action, as the numbers, text, lists and maps that Python's step takes
 * @param names of the actions of a small discrete space that have one, by number
 */
record Controls(Map<String, Object> keys, Map<Integer, String> names) {
  private static final int MOST_NAMES = 100;

  static <A> Controls of(RLEnvironment<?, A> environment) {
    RLSpace<A> space = environment.actionSpace();
    Map<String, Object> keys = new TreeMap<>();
    environment
        .keys()
        .forEach(
            (key, action) -> {
              Optional<String> fault = space.whyOutside(action, false);
              if (fault.isPresent()) {
                throw new IllegalStateException(
                    "keys() gives '" + key + "' an action outside the space: " + fault.get());
              }
              keys.put(key, plain(space, action));
            });
    return new Controls(keys, names(space, environment::actionName));
  }

  /** Null for a value whose own text would tell a person nothing new. */
  static String wordsFor(Object value) {
    boolean worded = value instanceof Enum || value instanceof Record || value instanceof String;
    return worded ? value.toString() : null;
  }

  @SuppressWarnings("unchecked")
  private static <T> Map<Integer, String> names(RLSpace<T> space, Function<T, String> name) {
    if (space instanceof MappedSpace<?, T> mapped) {
      return namesOfBase(mapped, name);
    }
    Map<Integer, String> names = new TreeMap<>();
    if (space instanceof DiscreteSpace discrete && discrete.n() <= MOST_NAMES) {
      for (int i = 0; i < discrete.n(); i++) {
        names.computeIfAbsent(discrete.start() + i, number -> name.apply((T) number));
      }
    }
    return names;
  }

  private static <B, T> Map<Integer, String> namesOfBase(
      MappedSpace<B, T> space, Function<T, String> name) {
    return names(space.base(), space.decode().andThen(name));
  }

  @SuppressWarnings("unchecked")
  private static <T> Object plain(RLSpace<T> space, Object action) {
    if (space instanceof MappedSpace<?, T> mapped) {
      return plain(mapped.base(), mapped.encode().apply((T) action));
    } else if (space instanceof ProductSpace<T> product) {
      Map<String, Object> parts = new LinkedHashMap<>();
      for (Field<T, ?> field : product.fields()) {
        parts.put(field.name(), plain(field.space(), field.getter().apply((T) action)));
      }
      return product instanceof DictSpace ? parts : new ArrayList<>(parts.values());
    } else if (space instanceof OneOfSpace<?> oneOf && action instanceof Choice<?> choice) {
      return List.of(choice.index(), plain(oneOf.options().get(choice.index()), choice.value()));
    } else if (space instanceof SequenceSpace<?> sequence) {
      return ((List<?>) action).stream().map(item -> plain(sequence.element(), item)).toList();
    } else if (space instanceof BoxSpace<T> box) {
      return nested(box.shape().dimensions(), 0, i -> element(box.dtype(), (T) action, i));
    } else if (space instanceof MultiDiscreteSpace multi) {
      return nested(multi.shape().dimensions(), 0, i -> ((int[]) action)[i]);
    } else if (space instanceof MultiBinarySpace binary) {
      return nested(binary.shape().dimensions(), 0, i -> ((boolean[]) action)[i] ? 1 : 0);
    } else if (space instanceof GraphSpace) {
      throw new IllegalStateException("keys() cannot give an action that holds a graph");
    }
    return action;
  }

  private static <T> Object element(DType<T> dtype, T array, int index) {
    return dtype.floating() ? dtype.real(array, index) : new BigInteger(dtype.format(array, index));
  }

  private static Object nested(List<Integer> dimensions, int row, IntFunction<Object> element) {
    if (dimensions.isEmpty()) {
      return element.apply(row);
    }
    int length = dimensions.get(0);
    List<Integer> rest = dimensions.subList(1, dimensions.size());
    return IntStream.range(0, length)
        .mapToObj(i -> nested(rest, row * length + i, element))
        .toList();
  }
}
