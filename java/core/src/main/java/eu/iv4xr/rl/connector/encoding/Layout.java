package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.nio.ByteBuffer;

/**
 * Where the values of a space lie in the messages of a batch, worked out once. Each leaf that is
 * reached through dicts and tuples alone has a column; every other part is packed into the tail.
 */
public final class Layout<T> {
  private static final int ALIGNMENT = 8;

  private final RLSpace<T> space;
  private final int rows;
  private final Codec<T> codec;
  private final Packed<T> whole;
  private long end;
  private int packedParts;
  private boolean plain = true;

  /** Lays out columns of {@code rows} values each, from offset {@code start} of a frame. */
  public Layout(RLSpace<T> space, int rows, long start) {
    this.space = space;
    this.rows = rows;
    this.end = start;
    this.codec = place(space);
    this.whole = Packed.of(space);
  }

  private <V> Codec<V> place(RLSpace<V> part) {
    Leaf<V> leaf = Leaf.of(part);
    plain &= leaf != null && !(part instanceof MappedSpace);
    if (leaf != null) {
      long offset = (end + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
      end = offset + (long) rows * leaf.bytes;
      return new Column<>(leaf, (int) offset);
    } else if (part instanceof ProductSpace<V> product) {
      return new Codec.Product<>(product, this::place);
    } else if (part instanceof MappedSpace<?, V> mapped) {
      return new Codec.Mapped<>(mapped, this::place);
    }
    packedParts++;
    return Packed.of(part);
  }

  private record Column<V>(Leaf<V> leaf, int offset) implements Codec<V> {
    @Override
    public void write(V value, ByteBuffer frame, int row, Output tail) {
      leaf.write(value, frame, offset + row * leaf.bytes);
    }

    @Override
    public V read(ByteBuffer frame, int row, Input tail) {
      return leaf.read(frame, offset + row * leaf.bytes);
    }
  }

  public RLSpace<T> space() {
    return space;
  }

  /** The offset after the last column. A layout is usable only if this fits an int. */
  public long end() {
    return end;
  }

  /** How many msgpack values each row adds to the tail. With none, the tail may be null. */
  public int packedParts() {
    return packedParts;
  }

  /** Whether the space is one leaf, so that reading and writing run none of the user's code. */
  public boolean isPlain() {
    return plain;
  }

  public void write(T value, ByteBuffer frame, int row, Output tail) {
    codec.write(value, frame, row, tail);
  }

  /** Reads a value inside the space, or throws {@link InvalidActionException}. */
  public T read(ByteBuffer frame, int row, Input tail) {
    return codec.read(frame, row, tail);
  }

  /** Writes a whole value as one msgpack value, using no column. */
  public void pack(T value, Output out) {
    whole.pack(value, out);
  }
}
