package eu.iv4xr.rl.environment.testing.episodes;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.TupleSpace;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The parts that are made of others. */
final class Composites {
  private Composites() {}

  /** A fixed number of parts. */
  interface Row extends Part {
    Part[] parts();

    @Override
    default Object draw(Chooser chooser) {
      Part[] parts = parts();
      Object[] drawn = new Object[parts.length];
      for (int i = 0; i < parts.length; i++) {
        drawn[i] = parts[i].draw(chooser);
      }
      return Arrays.asList(drawn);
    }

    @Override
    default Object fit(Object plain) {
      Object[] fitted = new Object[parts().length];
      for (int i = 0; i < fitted.length; i++) {
        fitted[i] = parts()[i].fit(Part.item(plain, i));
      }
      return Arrays.asList(fitted);
    }
  }

  record Elements(Part[] parts, DType<?> dtype) implements Row {
    @Override
    public Object decode(Object plain, boolean typed) {
      return Leaves.array(dtype, ((List<?>) plain).toArray());
    }

    @Override
    public Object encode(Object array) {
      Object[] numbers = new Object[parts.length];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] =
            Leaves.isReal(array)
                ? (Object) Array.getDouble(array, i)
                : (Object) Leaves.whole(array, i, isUnsigned(dtype));
      }
      return fit(Arrays.asList(numbers));
    }
  }

  static boolean isUnsigned(DType<?> dtype) {
    return dtype.toString().startsWith("u");
  }

  record Product(Part[] parts, ProductSpace<Object> space) implements Row {
    @Override
    public Object decode(Object plain, boolean typed) {
      Object[] values = new Object[parts.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = parts[i].decode(((List<?>) plain).get(i), typed);
      }
      if (typed) {
        return space.assembler().apply(values);
      } else if (space instanceof TupleSpace) {
        return Arrays.asList(values);
      }
      Map<String, Object> named = new LinkedHashMap<>();
      for (int i = 0; i < values.length; i++) {
        named.put(space.fields().get(i).name(), values[i]);
      }
      return named;
    }

    @Override
    public Object encode(Object value) {
      Object[] plain = new Object[parts.length];
      Arrays.setAll(plain, i -> parts[i].encode(space.fields().get(i).getter().apply(value)));
      return Arrays.asList(plain);
    }
  }

  record Mapped(Part base, MappedSpace<Object, Object> space) implements Part {
    @Override
    public Object draw(Chooser chooser) {
      return base.draw(chooser);
    }

    @Override
    public Object fit(Object plain) {
      return base.fit(plain);
    }

    @Override
    public Object decode(Object plain, boolean typed) {
      Object value = base.decode(plain, typed);
      return typed ? space.decode().apply(value) : value;
    }

    @Override
    public Object encode(Object value) {
      return base.encode(space.encode().apply(value));
    }
  }

  /** The index of an option, and then its value. */
  record Options(Leaves.Integral index, List<Part> options) implements Part {
    @Override
    public Object draw(Chooser chooser) {
      Object chosen = index.draw(chooser);
      return List.of(chosen, option(chosen).draw(chooser));
    }

    private Part option(Object chosen) {
      return options.get(((Long) chosen).intValue());
    }

    @Override
    public Object fit(Object plain) {
      Object chosen = index.fit(Part.item(plain, 0));
      return List.of(chosen, option(chosen).fit(Part.item(plain, 1)));
    }

    @Override
    public Object decode(Object plain, boolean typed) {
      Long chosen = (Long) Part.item(plain, 0);
      Object value = option(chosen).decode(Part.item(plain, 1), typed);
      return typed ? new Choice<>(chosen.intValue(), value) : List.of(chosen.intValue(), value);
    }

    @Override
    public Object encode(Object value) {
      Choice<?> choice = (Choice<?>) value;
      return List.of((long) choice.index(), options.get(choice.index()).encode(choice.value()));
    }
  }

  /**
   * @param least the fewest items that it may have
   */
  record Items(Part element, int least) implements Part {
    @Override
    public Object draw(Chooser chooser) {
      return listOf(Math.max(least, chooser.length()), i -> element.draw(chooser));
    }

    @Override
    public Object fit(Object plain) {
      int length = Math.max(least, plain instanceof List<?> items ? items.size() : 0);
      return listOf(length, i -> element.fit(Part.item(plain, i)));
    }

    @Override
    public Object decode(Object plain, boolean typed) {
      return listOf(((List<?>) plain).size(), i -> element.decode(Part.item(plain, i), typed));
    }

    @Override
    public Object encode(Object value) {
      return listOf(((List<?>) value).size(), i -> element.encode(Part.item(value, i)));
    }
  }

  private static List<Object> listOf(int length, IntFunction<Object> item) {
    Object[] items = new Object[length];
    Arrays.setAll(items, item);
    return Arrays.asList(items);
  }

  /**
   * Nodes, edges, and two link ends for each edge.
   *
   * @param edges null where a graph has none
   */
  record Linked(Items nodes, Items edges, Leaves.Integral end) implements Part {
    @Override
    public Object draw(Chooser chooser) {
      List<?> someEdges = edges == null ? List.of() : (List<?>) edges.draw(chooser);
      List<?> ends = listOf(2 * someEdges.size(), i -> end.draw(chooser));
      return fit(List.of(nodes.draw(chooser), someEdges, ends));
    }

    @Override
    public Object fit(Object plain) {
      List<?> someNodes = (List<?>) nodes.fit(Part.item(plain, 0));
      List<?> someEdges = edges == null ? List.of() : (List<?>) edges.fit(Part.item(plain, 1));
      IntFunction<Object> link =
          i -> (Long) end.fit(Part.item(Part.item(plain, 2), i)) % someNodes.size();
      return List.of(someNodes, someEdges, listOf(2 * someEdges.size(), link));
    }

    @Override
    public Object decode(Object plain, boolean typed) {
      List<?> someNodes = (List<?>) nodes.decode(Part.item(plain, 0), typed);
      List<?> someEdges =
          edges == null ? List.of() : (List<?>) edges.decode(Part.item(plain, 1), typed);
      int[] links = (int[]) Leaves.array(DType.INT32, ((List<?>) Part.item(plain, 2)).toArray());
      return typed
          ? new Graph<>(someNodes, someEdges, links)
          : List.of(someNodes, someEdges, links);
    }

    @Override
    public Object encode(Object value) {
      Graph<?, ?> graph = (Graph<?, ?>) value;
      return List.of(
          nodes.encode(graph.nodes()),
          edges == null ? List.of() : edges.encode(graph.edges()),
          listOf(graph.links().length, i -> (long) graph.links()[i]));
    }
  }
}
