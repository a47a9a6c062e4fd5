package eu.iv4xr.rl.environment.generic;

import java.lang.reflect.Array;

/**
 * A NumPy element type, and the Java array that holds it. Unsigned types use the signed array of
 * their width, bit for bit: 200 as uint8 is {@code (byte) 200}.
 */
public final class DType<T> {
  public static final DType<boolean[]> BOOL = new DType<>("bool", boolean[].class, 1);
  public static final DType<byte[]> INT8 = new DType<>("int8", byte[].class, 1);
  public static final DType<short[]> INT16 = new DType<>("int16", short[].class, 2);
  public static final DType<int[]> INT32 = new DType<>("int32", int[].class, 4);
  public static final DType<long[]> INT64 = new DType<>("int64", long[].class, 8);
  public static final DType<byte[]> UINT8 = new DType<>("uint8", byte[].class, 1);
  public static final DType<short[]> UINT16 = new DType<>("uint16", short[].class, 2);
  public static final DType<int[]> UINT32 = new DType<>("uint32", int[].class, 4);
  public static final DType<long[]> UINT64 = new DType<>("uint64", long[].class, 8);

  /** Held as floats, and rounded to half precision on the way to Python. */
  public static final DType<float[]> FLOAT16 = new DType<>("float16", float[].class, 2);

  public static final DType<float[]> FLOAT32 = new DType<>("float32", float[].class, 4);
  public static final DType<double[]> FLOAT64 = new DType<>("float64", double[].class, 8);

  private final String name;
  private final Class<T> arrayType;
  private final int bytes;
  private final boolean floating;
  private final boolean unsigned;

  private DType(String name, Class<T> arrayType, int bytes) {
    this.name = name;
    this.arrayType = arrayType;
    this.bytes = bytes;
    this.floating = name.startsWith("float");
    this.unsigned = name.startsWith("u");
  }

  /** The size of one element in NumPy. */
  public int bytes() {
    return bytes;
  }

  public Class<T> arrayType() {
    return arrayType;
  }

  public T newArray(int length) {
    return arrayType.cast(Array.newInstance(arrayType.getComponentType(), length));
  }

  /** The NumPy name. */
  @Override
  public String toString() {
    return name;
  }

  boolean floating() {
    return floating;
  }

  /** An element of a floating-point array. */
  double real(T array, int index) {
    return array instanceof float[] floats ? floats[index] : ((double[]) array)[index];
  }

  void setReal(T array, int index, double value) {
    if (array instanceof float[] floats) {
      floats[index] = (float) value;
    } else {
      ((double[]) array)[index] = value;
    }
  }

  /** An element of an integer array as a long of the same order: uint64 is shifted down by 2^63. */
  long ordinal(T array, int index) {
    if (array instanceof long[] longs) {
      return unsigned ? longs[index] + Long.MIN_VALUE : longs[index];
    } else if (array instanceof int[] ints) {
      return unsigned ? Integer.toUnsignedLong(ints[index]) : ints[index];
    } else if (array instanceof short[] shorts) {
      return unsigned ? Short.toUnsignedLong(shorts[index]) : shorts[index];
    } else if (array instanceof byte[] octets) {
      return unsigned ? Byte.toUnsignedLong(octets[index]) : octets[index];
    }
    return ((boolean[]) array)[index] ? 1 : 0;
  }

  void setOrdinal(T array, int index, long ordinal) {
    if (array instanceof long[] longs) {
      longs[index] = unsigned ? ordinal - Long.MIN_VALUE : ordinal;
    } else if (array instanceof int[] ints) {
      ints[index] = (int) ordinal;
    } else if (array instanceof short[] shorts) {
      shorts[index] = (short) ordinal;
    } else if (array instanceof byte[] octets) {
      octets[index] = (byte) ordinal;
    } else {
      ((boolean[]) array)[index] = ordinal != 0;
    }
  }

  String format(T array, int index) {
    if (floating) {
      return String.valueOf(Array.get(array, index));
    }
    long ordinal = ordinal(array, index);
    return this == UINT64
        ? Long.toUnsignedString(ordinal - Long.MIN_VALUE)
        : Long.toString(ordinal);
  }

  /** A bound as an array of one. For integers, infinity means the end of the type's range. */
  T bound(double value) {
    T array = newArray(1);
    if (floating) {
      setReal(array, 0, value);
      return array;
    }
    double min = unsigned || this == BOOL ? 0 : -Math.pow(2, 8.0 * bytes - 1);
    double max = this == BOOL ? 1 : min + Math.pow(2, 8.0 * bytes) - 1;
    double bound = Double.isInfinite(value) ? Math.max(min, Math.min(max, value)) : value;
    if (bound < min || bound > max || bound != Math.rint(bound)) {
      throw new IllegalArgumentException("the bound " + value + " is not a value of " + name);
    }
    if (this == UINT64) {
      setOrdinal(
          array, 0, bound < 0x1p63 ? (long) bound + Long.MIN_VALUE : (long) (bound - 0x1p63));
    } else {
      setOrdinal(array, 0, (long) bound);
    }
    return array;
  }
}
