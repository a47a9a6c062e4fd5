package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.generic.DType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies flat arrays to and from little-endian bytes. */
final class Elements {
  /** Below this many elements a loop beats setting up a bulk copy. */
  private static final int BULK = 32;

  private static final ThreadLocal<byte[]> STAGING = ThreadLocal.withInitial(() -> new byte[0]);

  private Elements() {}

  static ByteBuffer allocate(long bytes) {
    return ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static ByteBuffer from(ByteBuffer buffer, int at) {
    return buffer.slice(at, buffer.capacity() - at).order(ByteOrder.LITTLE_ENDIAN);
  }

  static <T> void write(DType<T> dtype, T array, ByteBuffer to, int at) {
    if (array instanceof float[] floats && dtype == DType.FLOAT32) {
      writeFloats(floats, to, at);
    } else if (array instanceof long[] longs) {
      writeLongs(longs, to, at);
    } else if (array instanceof byte[] bytes) {
      to.put(at, bytes);
    } else {
      writeRare(array, to, at);
    }
  }

  private static void writeFloats(float[] floats, ByteBuffer to, int at) {
    if (floats.length >= BULK) {
      from(to, at).asFloatBuffer().put(floats);
      return;
    }
    for (int i = 0; i < floats.length; i++) {
      to.putFloat(at + Float.BYTES * i, floats[i]);
    }
  }

  private static void writeLongs(long[] longs, ByteBuffer to, int at) {
    if (longs.length >= BULK) {
      from(to, at).asLongBuffer().put(longs);
      return;
    }
    for (int i = 0; i < longs.length; i++) {
      to.putLong(at + Long.BYTES * i, longs[i]);
    }
  }

  private static void writeRare(Object array, ByteBuffer to, int at) {
    if (array instanceof double[] doubles) {
      from(to, at).asDoubleBuffer().put(doubles);
    } else if (array instanceof int[] ints) {
      from(to, at).asIntBuffer().put(ints);
    } else if (array instanceof short[] shorts) {
      from(to, at).asShortBuffer().put(shorts);
    } else if (array instanceof float[] halves) {
      for (int i = 0; i < halves.length; i++) {
        to.putShort(at + Short.BYTES * i, Float16.fromFloat(halves[i]));
      }
    } else {
      writeFlags((boolean[]) array, to, at);
    }
  }

  private static void writeFlags(boolean[] flags, ByteBuffer to, int at) {
    if (flags.length < BULK) {
      for (int i = 0; i < flags.length; i++) {
        to.put(at + i, (byte) (flags[i] ? 1 : 0));
      }
      return;
    }
    // The JIT turns a loop into vector instructions only between arrays, at equal indices.
    byte[] bytes = STAGING.get();
    if (bytes.length < flags.length) {
      bytes = new byte[flags.length];
      STAGING.set(bytes);
    }
    for (int i = 0; i < flags.length; i++) {
      bytes[i] = (byte) (flags[i] ? 1 : 0);
    }
    to.put(at, bytes, 0, flags.length);
  }

  static <T> T read(DType<T> dtype, int length, ByteBuffer source, int at) {
    T array = dtype.newArray(length);
    if (array instanceof float[] floats) {
      for (int i = 0; i < length; i++) {
        floats[i] =
            dtype == DType.FLOAT16
                ? Float16.toFloat(source.getShort(at + Short.BYTES * i))
                : source.getFloat(at + Float.BYTES * i);
      }
    } else if (array instanceof double[] doubles) {
      from(source, at).asDoubleBuffer().get(doubles);
    } else if (array instanceof long[] longs) {
      from(source, at).asLongBuffer().get(longs);
    } else if (array instanceof int[] ints) {
      from(source, at).asIntBuffer().get(ints);
    } else if (array instanceof short[] shorts) {
      from(source, at).asShortBuffer().get(shorts);
    } else if (array instanceof byte[] bytes) {
      source.get(at, bytes);
    } else {
      boolean[] flags = (boolean[]) array;
      for (int i = 0; i < length; i++) {
        flags[i] = source.get(at + i) != 0;
      }
    }
    return array;
  }
}
