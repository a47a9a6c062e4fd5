package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.generic.BoxSpace;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.DiscreteSpace;
import eu.iv4xr.rl.environment.generic.InvalidActionException;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.MultiBinarySpace;
import eu.iv4xr.rl.environment.generic.MultiDiscreteSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * The raw bytes of a space whose values are one array of fixed size. Writing checks the shape, and
 * that discrete values are in range. Reading yields only values inside the space, or an {@link
 * InvalidActionException}.
 */
abstract class Leaf<T> {
  /** The size of one value. */
  final int bytes;

  private Leaf(long bytes) {
    this.bytes = Math.toIntExact(bytes);
  }

  abstract void write(T value, ByteBuffer to, int at);

  abstract T read(ByteBuffer from, int at);

  /** Null for a space that is not a leaf. */
  @SuppressWarnings("unchecked")
  static <T> Leaf<T> of(RLSpace<T> space) {
    if (space instanceof BoxSpace<T> box) {
      return new Box<>(box);
    } else if (space instanceof DiscreteSpace discrete) {
      return (Leaf<T>) new Discrete(discrete);
    } else if (space instanceof MultiDiscreteSpace multi) {
      return (Leaf<T>) new MultiDiscrete(multi);
    } else if (space instanceof MultiBinarySpace binary) {
      return (Leaf<T>) new MultiBinary(binary);
    } else if (space instanceof MappedSpace<?, T> mapped) {
      return Mapped.over(mapped);
    }
    return null;
  }

  /** The caller asks the space which key is at fault, so this message is seldom seen. */
  private static void requireLength(int length, int expected) {
    if (length != expected) {
      throw new IllegalStateException("an array has " + length + " elements, not " + expected);
    }
  }

  private static IllegalStateException outside(long value) {
    return new IllegalStateException(value + " is outside its discrete space");
  }

  private static int admit(DiscreteSpace space, long value) {
    Optional<String> fault = space.whyOutside(value);
    if (fault.isPresent()) {
      throw new InvalidActionException(fault.get());
    }
    return (int) value;
  }

  private static final class Box<T> extends Leaf<T> {
    private final BoxSpace<T> space;
    private final DType<T> dtype;
    private final int size;

    Box(BoxSpace<T> space) {
      super((long) space.shape().size() * space.dtype().bytes());
      this.space = space;
      this.dtype = space.dtype();
      this.size = space.shape().size();
    }

    @Override
    void write(T value, ByteBuffer to, int at) {
      requireLength(Array.getLength(dtype.arrayType().cast(value)), size);
      Elements.write(dtype, value, to, at);
    }

    @Override
    T read(ByteBuffer from, int at) {
      T value = Elements.read(dtype, size, from, at);
      if (!space.clip(value)) {
        throw new InvalidActionException(space.whyOutside(value, false).orElseThrow());
      }
      return value;
    }
  }

  private static final class Discrete extends Leaf<Integer> {
    private final DiscreteSpace space;

    Discrete(DiscreteSpace space) {
      super(Long.BYTES);
      this.space = space;
    }

    @Override
    void write(Integer value, ByteBuffer to, int at) {
      if (value < space.start() || (long) value - space.start() >= space.n()) {
        throw outside(value);
      }
      to.putLong(at, value);
    }

    @Override
    Integer read(ByteBuffer from, int at) {
      return admit(space, from.getLong(at));
    }
  }

  private static final class MultiDiscrete extends Leaf<int[]> {
    private final MultiDiscreteSpace space;
    private final int[] starts;
    private final int[] counts;

    MultiDiscrete(MultiDiscreteSpace space) {
      super((long) space.shape().size() * Long.BYTES);
      this.space = space;
      starts = space.starts();
      counts = space.counts();
    }

    private boolean allows(int element, long value) {
      long offset = value - starts[element];
      return offset >= 0 && offset < counts[element];
    }

    @Override
    void write(int[] value, ByteBuffer to, int at) {
      requireLength(value.length, counts.length);
      for (int i = 0; i < value.length; i++) {
        if (!allows(i, value[i])) {
          throw outside(value[i]);
        }
        to.putLong(at + Long.BYTES * i, value[i]);
      }
    }

    @Override
    int[] read(ByteBuffer from, int at) {
      int[] value = new int[counts.length];
      for (int i = 0; i < value.length; i++) {
        long element = from.getLong(at + Long.BYTES * i);
        if (!allows(i, element)) {
          throw new InvalidActionException(
              "element " + i + ": " + space.element(i).whyOutside(element).orElseThrow());
        }
        value[i] = (int) element;
      }
      return value;
    }
  }

  private static final class MultiBinary extends Leaf<boolean[]> {
    private static final DiscreteSpace BIT = RLSpace.discrete(2);

    MultiBinary(MultiBinarySpace space) {
      super(space.shape().size());
    }

    @Override
    void write(boolean[] value, ByteBuffer to, int at) {
      requireLength(value.length, bytes);
      Elements.write(DType.BOOL, value, to, at);
    }

    @Override
    boolean[] read(ByteBuffer from, int at) {
      boolean[] value = new boolean[bytes];
      for (int i = 0; i < bytes; i++) {
        value[i] = admit(BIT, from.get(at + i)) == 1;
      }
      return value;
    }
  }

  private static final class Mapped<B, T> extends Leaf<T> {
    private final MappedSpace<B, T> space;
    private final Leaf<B> base;

    private Mapped(MappedSpace<B, T> space, Leaf<B> base) {
      super(base.bytes);
      this.space = space;
      this.base = base;
    }

    static <B, T> Leaf<T> over(MappedSpace<B, T> space) {
      Leaf<B> base = Leaf.of(space.base());
      return base == null ? null : new Mapped<>(space, base);
    }

    @Override
    void write(T value, ByteBuffer to, int at) {
      base.write(space.encode().apply(value), to, at);
    }

    @Override
    T read(ByteBuffer from, int at) {
      return space.decode().apply(base.read(from, at));
    }
  }
}
