package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.Shape;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A NumPy array among plain values.
 *
 * @param rows flat arrays of one length, which together hold the elements in order; a null row is
 *     all zeros
 */
@SuppressWarnings("ByteBufferBackingArray") // Of whole heap buffers, just allocated.
public record NdArray<T>(DType<T> dtype, Shape shape, List<?> rows) {
  /** The position in this list is a dtype's code on the wire. */
  private static final List<DType<?>> DTYPES =
      List.of(
          DType.BOOL,
          DType.INT8,
          DType.INT16,
          DType.INT32,
          DType.INT64,
          DType.FLOAT32,
          DType.FLOAT64,
          DType.UINT8);

  /** The signed or floating dtype of a flat primitive array. */
  static Optional<DType<?>> dtypeOf(Class<?> arrayType) {
    for (DType<?> dtype : DTYPES) {
      if (dtype.arrayType() == arrayType) {
        return Optional.of(dtype);
      }
    }
    return Optional.empty();
  }

  /** A primitive array of any rank, unless it is ragged. */
  static Optional<NdArray<?>> ofRectangular(Object array) {
    List<Integer> dimensions = new ArrayList<>();
    List<Object> level = List.of(array);
    for (Class<?> type = array.getClass(); type.isArray(); type = type.getComponentType()) {
      int length = level.isEmpty() || level.get(0) == null ? 0 : Array.getLength(level.get(0));
      List<Object> next = new ArrayList<>();
      for (Object row : level) {
        if (row == null || Array.getLength(row) != length) {
          return Optional.empty();
        }
        if (row instanceof Object[] items) {
          Collections.addAll(next, items);
        }
      }
      dimensions.add(length);
      Optional<DType<?>> dtype = dtypeOf(type);
      if (dtype.isPresent()) {
        return Optional.of(new NdArray<>(dtype.get(), new Shape(dimensions), level));
      }
      level = next;
    }
    return Optional.empty();
  }

  void writeTo(Output out) {
    int rank = shape.dimensions().size();
    int at = 2 + Integer.BYTES * rank;
    ByteBuffer bytes = Elements.allocate(at + (long) shape.size() * dtype.bytes());
    bytes.put((byte) DTYPES.indexOf(dtype)).put((byte) rank);
    shape.dimensions().forEach(bytes::putInt);
    for (Object row : rows) {
      if (row != null) {
        Elements.write(dtype, dtype.arrayType().cast(row), bytes, at);
      }
      at += shape.size() / rows.size() * dtype.bytes();
    }
    out.extension(Output.ARRAY, bytes.array());
  }
}
