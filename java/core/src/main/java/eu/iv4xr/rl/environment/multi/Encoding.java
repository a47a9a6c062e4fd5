package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.DictSpace;
import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.GraphSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.OneOfSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.SequenceSpace;
import eu.iv4xr.rl.environment.generic.TupleSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A space's values as Python will see them. An encoded value shares nothing with the original,
 * whatever its class, so the original may be filled again for the next agent.
 *
 * @param space the space of encoded values, which is the same in Python
 */
record Encoding(RLSpace<Object> space, UnaryOperator<Object> encode, UnaryOperator<Object> decode) {

  static Encoding of(RLSpace<?> space) {
    if (space instanceof MappedSpace<?, ?> mapped) {
      return ofMapped(mapped);
    } else if (space instanceof ProductSpace<?> product) {
      return ofProduct(product);
    } else if (space instanceof SequenceSpace<?> sequence) {
      Encoding element = of(sequence.element());
      return new Encoding(
          widen(new SequenceSpace<>(element.space, sequence.stack())),
          list -> each((List<?>) list, element.encode),
          list -> each((List<?>) list, element.decode));
    } else if (space instanceof OneOfSpace<?> oneOf) {
      return ofOptions(oneOf.options().stream().map(Encoding::of).toList());
    } else if (space instanceof GraphSpace<?, ?> graphs) {
      return ofGraphs(of(graphs.nodes()), graphs.edges().map(Encoding::of));
    }
    return new Encoding(widen(space), Copies::typed, value -> value);
  }

  @SuppressWarnings("unchecked")
  private static <B, T> Encoding ofMapped(MappedSpace<B, T> mapped) {
    Encoding base = of(mapped.base());
    return new Encoding(
        base.space,
        value -> base.encode.apply(mapped.encode().apply((T) value)),
        encoded -> mapped.decode().apply((B) base.decode.apply(encoded)));
  }

  @SuppressWarnings("unchecked")
  private static <T> Encoding ofProduct(ProductSpace<T> product) {
    List<Field<T, ?>> fields = product.fields();
    List<Encoding> parts = fields.stream().map(field -> of(field.space())).toList();
    List<Field<Object[], ?>> slots = new ArrayList<>();
    for (Field<T, ?> field : fields) {
      int index = slots.size();
      slots.add(new Field<>(field.name(), values -> values[index], parts.get(index).space));
    }
    UnaryOperator<Object> encode =
        value -> {
          if (!product.hasArity((T) value)) {
            throw new IllegalArgumentException("it does not have " + fields.size() + " parts");
          }
          Object[] values = new Object[fields.size()];
          Arrays.setAll(
              values, i -> parts.get(i).encode.apply(fields.get(i).getter().apply((T) value)));
          return values;
        };
    UnaryOperator<Object> decode =
        encoded -> {
          Object[] values = new Object[fields.size()];
          Arrays.setAll(values, i -> parts.get(i).decode.apply(((Object[]) encoded)[i]));
          return product.assembler().apply(values);
        };
    RLSpace<Object[]> space =
        product instanceof DictSpace
            ? new DictSpace<>(slots, values -> values)
            : new TupleSpace<>(slots, values -> values);
    return new Encoding(widen(space), encode, decode);
  }

  private static Encoding ofOptions(List<Encoding> options) {
    List<RLSpace<?>> spaces = new ArrayList<>();
    options.forEach(option -> spaces.add(option.space));
    return eachWay(
        new OneOfSpace<Object>(spaces),
        way ->
            value -> {
              Choice<?> choice = (Choice<?>) value;
              int index = choice.index();
              return new Choice<>(index, way.apply(options.get(index)).apply(choice.value()));
            });
  }

  private static Encoding ofGraphs(Encoding nodes, Optional<Encoding> edges) {
    return eachWay(
        new GraphSpace<>(nodes.space, edges.map(Encoding::space)),
        way ->
            value -> {
              Graph<?, ?> graph = (Graph<?, ?>) value;
              return new Graph<>(
                  each(graph.nodes(), way.apply(nodes)),
                  each(graph.edges(), edges.map(way).orElse(edge -> edge)),
                  graph.links().clone());
            });
  }

  /** Picks {@link #encode} or {@link #decode}. */
  private interface Way extends Function<Encoding, UnaryOperator<Object>> {}

  private static Encoding eachWay(RLSpace<?> space, Function<Way, UnaryOperator<Object>> convert) {
    return new Encoding(
        widen(space), convert.apply(Encoding::encode), convert.apply(Encoding::decode));
  }

  private static List<Object> each(List<?> items, UnaryOperator<Object> convert) {
    List<Object> converted = new ArrayList<>(items.size());
    items.forEach(item -> converted.add(convert.apply(item)));
    return converted;
  }

  @SuppressWarnings("unchecked")
  static RLSpace<Object> widen(RLSpace<?> space) {
    return (RLSpace<Object>) space;
  }
}
