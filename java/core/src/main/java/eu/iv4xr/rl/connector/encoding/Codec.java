package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.InvalidActionException;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.nio.ByteBuffer;

/**
 * Moves the values of one space between Java and a message. Parts of fixed size go to row {@code
 * row} of their columns in {@code frame}; the others go to the msgpack tail, in order.
 */
interface Codec<T> {
  void write(T value, ByteBuffer frame, int row, Output tail);

  T read(ByteBuffer frame, int row, Input tail);

  /** A codec for a dict or a tuple, from the codecs of its fields. */
  final class Product<T> implements Codec<T> {
    private final ProductSpace<T> space;
    private final Part<T, ?>[] parts;

    private record Part<T, V>(Field<T, V> field, Codec<V> codec) {
      void write(T whole, ByteBuffer frame, int row, Output tail) {
        codec.write(field.getter().apply(whole), frame, row, tail);
      }
    }

    @SuppressWarnings("unchecked")
    Product(ProductSpace<T> space, Source source) {
      this.space = space;
      parts = (Part<T, ?>[]) new Part<?, ?>[space.fields().size()];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = part(space.fields().get(i), source);
      }
    }

    private static <T, V> Part<T, V> part(Field<T, V> field, Source source) {
      return new Part<>(field, source.of(field.space()));
    }

    @Override
    public void write(T value, ByteBuffer frame, int row, Output tail) {
      if (!space.hasArity(value)) {
        throw new IllegalStateException("a value does not have " + parts.length + " parts");
      }
      for (Part<T, ?> part : parts) {
        part.write(value, frame, row, tail);
      }
    }

    @Override
    public T read(ByteBuffer frame, int row, Input tail) {
      Object[] values = new Object[parts.length];
      for (int i = 0; i < parts.length; i++) {
        try {
          values[i] = parts[i].codec.read(frame, row, tail);
        } catch (InvalidActionException e) {
          throw new InvalidActionException(
              "key '" + parts[i].field.name() + "': " + e.getMessage());
        }
      }
      return space.assembler().apply(values);
    }
  }

  /** A codec for a mapped space, from the codec of its base. */
  record Mapped<B, T>(MappedSpace<B, T> space, Codec<B> base) implements Codec<T> {
    Mapped(MappedSpace<B, T> space, Source source) {
      this(space, source.of(space.base()));
    }

    @Override
    public void write(T value, ByteBuffer frame, int row, Output tail) {
      base.write(space.encode().apply(value), frame, row, tail);
    }

    @Override
    public T read(ByteBuffer frame, int row, Input tail) {
      return space.decode().apply(base.read(frame, row, tail));
    }
  }

  /** Makes the codecs of a composite space's parts. */
  interface Source {
    <V> Codec<V> of(RLSpace<V> space);
  }
}
