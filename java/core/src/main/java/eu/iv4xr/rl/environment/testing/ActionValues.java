package eu.iv4xr.rl.environment.testing;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.GraphSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.OneOfSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.SequenceSpace;
import java.util.List;
import java.util.Map;

/** Turns an action as Python sees it into the type that the environment takes. */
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

  private static List<?> items(Object plain) {
    return (List<?>) plain;
  }
}
