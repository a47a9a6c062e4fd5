package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.GraphSpace;
import eu.iv4xr.rl.environment.generic.InvalidActionException;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.OneOfSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.SequenceSpace;
import eu.iv4xr.rl.environment.generic.TextSpace;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The form of a space's values as one msgpack value each, for sizes that vary. */
@SuppressWarnings("ByteBufferBackingArray") // Of whole heap buffers, just allocated.
interface Packed<T> extends Codec<T> {
  void pack(T value, Output out);

  T unpack(Input in);

  @Override
  default void write(T value, ByteBuffer frame, int row, Output tail) {
    pack(value, tail);
  }

  @Override
  default T read(ByteBuffer frame, int row, Input tail) {
    return unpack(tail);
  }

  default void packAll(List<T> values, Output out) {
    out.arrayHeader(values.size());
    values.forEach(value -> pack(value, out));
  }

  default List<T> unpackAll(Input in) {
    List<T> values = new ArrayList<>();
    for (int left = in.arrayHeader(); left > 0; left--) {
      values.add(unpack(in));
    }
    return values;
  }

  @SuppressWarnings("unchecked")
  static <T> Packed<T> of(RLSpace<T> space) {
    Leaf<T> leaf = Leaf.of(space);
    if (leaf != null) {
      return new Raw<>(leaf);
    } else if (space instanceof ProductSpace<T> product) {
      return new Composite<>(new Codec.Product<>(product, Packed::of), product.fields().size());
    } else if (space instanceof MappedSpace<?, T> mapped) {
      return new Composite<>(new Codec.Mapped<>(mapped, Packed::of), Composite.BARE);
    } else if (space instanceof TextSpace text) {
      return (Packed<T>) new Text(text);
    } else if (space instanceof SequenceSpace<?> sequence) {
      return (Packed<T>) new Sequence<>(of(sequence.element()));
    } else if (space instanceof OneOfSpace<?> oneOf) {
      List<Packed<Object>> options = new ArrayList<>();
      oneOf.options().forEach(option -> options.add((Packed<Object>) of(option)));
      return (Packed<T>) new OneOf(options);
    }
    GraphSpace<?, ?> graph = (GraphSpace<?, ?>) space;
    return (Packed<T>)
        new Graphs<>(of(graph.nodes()), graph.edges().isEmpty() ? null : of(graph.edges().get()));
  }

  /** A leaf is a bin, and many leaves are their count and one bin. */
  record Raw<T>(Leaf<T> leaf) implements Packed<T> {
    @Override
    public void pack(T value, Output out) {
      ByteBuffer bytes = Elements.allocate(leaf.bytes);
      leaf.write(value, bytes, 0);
      out.binary(bytes.array());
    }

    @Override
    public T unpack(Input in) {
      return leaf.read(binary(in, 1), 0);
    }

    @Override
    public void packAll(List<T> values, Output out) {
      ByteBuffer bytes = Elements.allocate((long) values.size() * leaf.bytes);
      int index = 0;
      for (T value : values) {
        leaf.write(value, bytes, leaf.bytes * index++);
      }
      out.arrayHeader(2).integer(values.size()).binary(bytes.array());
    }

    @Override
    public List<T> unpackAll(Input in) {
      in.arrayHeader(2);
      int count = in.spend(in.integer());
      ByteBuffer bytes = binary(in, count);
      List<T> values = new ArrayList<>(count);
      for (int i = 0; i < count; i++) {
        values.add(leaf.read(bytes, leaf.bytes * i));
      }
      return values;
    }

    private ByteBuffer binary(Input in, long count) {
      ByteBuffer bytes = in.binary();
      if (bytes.capacity() != count * leaf.bytes) {
        throw Input.malformed(
            bytes.capacity() + " bytes stand where " + count * leaf.bytes + " belong");
      }
      return bytes;
    }
  }

  /** A codec whose parts are all packed, inside an array of {@code size} unless it is bare. */
  record Composite<T>(Codec<T> codec, int size) implements Packed<T> {
    static final int BARE = -1;

    @Override
    public void pack(T value, Output out) {
      codec.write(value, null, 0, size == BARE ? out : out.arrayHeader(size));
    }

    @Override
    public T unpack(Input in) {
      if (size != BARE) {
        in.arrayHeader(size);
      }
      return codec.read(null, 0, in);
    }
  }

  record Text(TextSpace space) implements Packed<String> {
    @Override
    public void pack(String value, Output out) {
      out.string(value);
    }

    @Override
    public String unpack(Input in) {
      String value = in.string();
      Optional<String> fault = space.whyOutside(value, false);
      if (fault.isPresent()) {
        throw new InvalidActionException(fault.get());
      }
      return value;
    }
  }

  record Sequence<E>(Packed<E> element) implements Packed<List<E>> {
    @Override
    public void pack(List<E> value, Output out) {
      element.packAll(value, out);
    }

    @Override
    public List<E> unpack(Input in) {
      return element.unpackAll(in);
    }
  }

  record OneOf(List<Packed<Object>> options) implements Packed<Choice<Object>> {
    @Override
    public void pack(Choice<Object> choice, Output out) {
      options.get(choice.index()).pack(choice.value(), out.arrayHeader(2).integer(choice.index()));
    }

    @Override
    public Choice<Object> unpack(Input in) {
      in.arrayHeader(2);
      long index = in.integer();
      if (index < 0 || index >= options.size()) {
        throw new InvalidActionException(
            "there is no option " + index + " among " + options.size());
      }
      return new Choice<>((int) index, options.get((int) index).unpack(in));
    }
  }

  /**
   * @param edges null if the space has none
   */
  record Graphs<N, E>(Packed<N> nodes, Packed<E> edges) implements Packed<Graph<N, E>> {
    @Override
    public void pack(Graph<N, E> graph, Output out) {
      nodes.packAll(graph.nodes(), out.arrayHeader(3));
      if (graph.edges().isEmpty()) {
        out.nil().nil();
      } else {
        edges.packAll(graph.edges(), out);
        out.ints(graph.links());
      }
    }

    @Override
    public Graph<N, E> unpack(Input in) {
      in.arrayHeader(3);
      List<N> someNodes = nodes.unpackAll(in);
      boolean edgeless = in.nil();
      if (edgeless && in.nil()) {
        return new Graph<>(someNodes);
      } else if (edgeless || edges == null) {
        throw new InvalidActionException(
            "the graph has edges or links that its space does not allow");
      }
      Graph<N, E> graph = new Graph<>(someNodes, edges.unpackAll(in), in.ints());
      Optional<String> fault = graph.whyDangling();
      if (fault.isPresent()) {
        throw new InvalidActionException(fault.get());
      }
      return graph;
    }
  }
}
