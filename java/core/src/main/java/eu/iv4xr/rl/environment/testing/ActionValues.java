package eu.iv4xr.rl.environment.testing;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.DiscreteSpace;
import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.GraphSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.OneOfSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.SequenceSpace;
import eu.iv4xr.rl.environment.reflect.Binding;
import eu.iv4xr.rl.environment.reflect.RecordType;
import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns an action as a test gives it into the value that the environment takes. */
final class ActionValues {
  private ActionValues() {}

  @SuppressWarnings("unchecked")
  static <T> T decode(RLSpace<T> space, Object plain) {
    if (space instanceof MappedSpace<?, T> mapped) {
      return decodeMapped(mapped, plain);
    } else if (space instanceof ProductSpace<T> product) {
      Object[] parts = new Object[product.fields().size()];
      for (int i = 0; i < parts.length; i++) {
        Field<T, ?> field = product.fields().get(i);
        Object part = plain instanceof Map<?, ?> map ? map.get(field.name()) : items(plain).get(i);
        parts[i] = decode(field.space(), part);
      }
      return product.assembler().apply(parts);
    } else if (space instanceof SequenceSpace<?> sequence) {
      return (T) decodeAll(sequence.element(), plain);
    } else if (space instanceof OneOfSpace<?> oneOf) {
      int index = (Integer) items(plain).get(0);
      return (T) new Choice<>(index, decode(oneOf.options().get(index), items(plain).get(1)));
    } else if (space instanceof GraphSpace<?, ?> graph) {
      List<?> parts = items(plain);
      List<?> edges =
          graph.edges().isEmpty() ? List.of() : decodeAll(graph.edges().get(), parts.get(1));
      return (T) new Graph<>(decodeAll(graph.nodes(), parts.get(0)), edges, (int[]) parts.get(2));
    }
    return (T) plain;
  }

  private static <B, T> T decodeMapped(MappedSpace<B, T> space, Object plain) {
    return space.decode().apply(decode(space.base(), plain));
  }

  private static <E> List<E> decodeAll(RLSpace<E> space, Object plain) {
    return items(plain).stream().map(item -> decode(space, item)).toList();
  }

  /** The one action of a discrete space that has a name. */
  static <A> A named(RLEnvironment<?, A> environment, String name) {
    RLSpace<?> base = environment.actionSpace();
    while (base instanceof MappedSpace<?, ?> mapped) {
      base = mapped.base();
    }
    for (int i = 0; base instanceof DiscreteSpace discrete && i < discrete.n(); i++) {
      A action = decode(environment.actionSpace(), discrete.start() + i);
      if (name.equals(environment.actionName(action))) {
        return action;
      }
    }
    throw new IllegalArgumentException(
        "no action of a discrete space is named " + name + "; if it was renamed, mend this test");
  }

  /** The same value, made of a loader's own classes: a system may run on rewritten copies. */
  static Object inLoader(Object value, ClassLoader loader) {
    if (value instanceof Enum<?> constant) {
      return Binding.convert(twin(constant.getDeclaringClass(), loader), constant.name());
    } else if (value instanceof Record) {
      RecordType type = RecordType.of(value.getClass());
      Object[] parts = new Object[type.components().size()];
      Arrays.setAll(parts, i -> inLoader(type.get(value, i), loader));
      return RecordType.of(twin(value.getClass(), loader)).create(parts);
    } else if (value instanceof Object[] items) {
      Class<?> element = twin(value.getClass(), loader).getComponentType();
      Object[] copy = (Object[]) Array.newInstance(element, items.length);
      Arrays.setAll(copy, i -> inLoader(items[i], loader));
      return copy;
    } else if (value instanceof List<?> items) {
      return items.stream().map(item -> inLoader(item, loader)).toList();
    } else if (value instanceof Map<?, ?> entries) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      entries.forEach((key, item) -> copy.put(key, inLoader(item, loader)));
      return copy;
    }
    return value;
  }

  private static Class<?> twin(Class<?> type, ClassLoader loader) {
    return Reflection.call(() -> Class.forName(type.getName(), false, loader));
  }

  private static List<?> items(Object plain) {
    return (List<?>) plain;
  }
}
