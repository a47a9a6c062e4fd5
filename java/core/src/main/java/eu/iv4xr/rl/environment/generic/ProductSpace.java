package eu.iv4xr.rl.environment.generic;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** A value of each of several spaces: what a dict and a tuple share. */
public sealed interface ProductSpace<T> extends RLSpace<T> permits DictSpace, TupleSpace {
  List<Field<T, ?>> fields();

  /** Builds a value from its parts, given in the order of {@link #fields}. */
  Function<Object[], T> assembler();

  /** Whether a map or a list has as many parts as there are fields. A record always has. */
  default boolean hasArity(T value) {
    if (value instanceof Record) {
      return true;
    }
    int size = fields().size();
    return value instanceof Map<?, ?> map
        ? map.size() == size
        : !(value instanceof List<?> list) || list.size() == size;
  }

  @Override
  default T sample(RandomGenerator random) {
    return assembler().apply(fields().stream().map(f -> f.space().sample(random)).toArray());
  }

  @Override
  default Optional<String> whyOutside(T value, boolean nanAllowed) {
    if (value == null) {
      return Optional.of("it is null");
    }
    if (!hasArity(value)) {
      Object found = value instanceof Map<?, ?> map ? map.keySet() : ((List<?>) value).size();
      return Optional.of(
          "it has the parts " + found + ", not " + fields().stream().map(Field::name).toList());
    }
    for (Field<T, ?> field : fields()) {
      Object part;
      try {
        part = field.getter().apply(value);
      } catch (RuntimeException e) {
        return Optional.of("key '" + field.name() + "': it cannot be read: " + e);
      }
      Optional<String> fault =
          Parts.whyOutside("key", field.name(), field.space(), part, nanAllowed);
      if (fault.isPresent()) {
        return fault;
      }
    }
    return Optional.empty();
  }
}
