package eu.iv4xr.rl.environment.generic;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * A set of observations or actions: one of Gymnasium's ten spaces, typed by its Java values. Arrays
 * of any rank are flat, in row-major order.
 */
public sealed interface RLSpace<T>
    permits BoxSpace,
        DiscreteSpace,
        MultiDiscreteSpace,
        MultiBinarySpace,
        TextSpace,
        ProductSpace,
        SequenceSpace,
        OneOfSpace,
        GraphSpace,
        MappedSpace {

  /** A random value that the space contains. */
  T sample(RandomGenerator random);

  /**
   * Says where and why a value is outside the space, or nothing if it is inside.
   *
   * @param nanAllowed whether NaN counts as within a box's bounds
   */
  Optional<String> whyOutside(T value, boolean nanAllowed);

  default boolean contains(T value) {
    return whyOutside(value, false).isEmpty();
  }

  /** The same space to Python, with values of another type in Java. */
  default <U> RLSpace<U> map(Function<T, U> decode, Function<U, T> encode) {
    return new MappedSpace<>(this, decode, encode);
  }

  /** The integers in [0, n). */
  static DiscreteSpace discrete(int n) {
    return new DiscreteSpace(n, 0);
  }

  /** The integers in [start, start + n). */
  static DiscreteSpace discrete(int n, int start) {
    return new DiscreteSpace(n, start);
  }

  /** A float32 array with the same inclusive bounds on every element. No shape means a scalar. */
  static BoxSpace<float[]> box(double low, double high, int... shape) {
    return box(DType.FLOAT32, low, high, shape);
  }

  /** An array with the same inclusive bounds on every element. No shape means a scalar. */
  static <T> BoxSpace<T> box(DType<T> dtype, double low, double high, int... shape) {
    return new BoxSpace<>(dtype, dtype.bound(low), dtype.bound(high), Shape.of(shape));
  }

  /** A float32 array with bounds for each element. No shape means a vector. */
  static BoxSpace<float[]> box(float[] low, float[] high, int... shape) {
    return box(DType.FLOAT32, low, high, shape);
  }

  /** An array with bounds for each element. No shape means a vector. */
  static <T> BoxSpace<T> box(DType<T> dtype, T low, T high, int... shape) {
    Shape given = shape.length == 0 ? Shape.of(Array.getLength(low)) : Shape.of(shape);
    return new BoxSpace<>(dtype, low, high, given);
  }

  /** A uint8 picture, row by row, with the channels of a pixel together. */
  static BoxSpace<byte[]> image(int height, int width, int channels) {
    return box(DType.UINT8, 0, 255, height, width, channels);
  }

  /** A vector whose element i is in [0, counts[i]). */
  static MultiDiscreteSpace multiDiscrete(int... counts) {
    return new MultiDiscreteSpace(counts, new int[counts.length], Shape.of(counts.length));
  }

  static MultiBinarySpace multiBinary(int... shape) {
    return new MultiBinarySpace(Shape.of(shape));
  }

  /** Any Unicode text of at most this many code points, the empty string included. */
  static TextSpace text(int maxLength) {
    return new TextSpace(0, maxLength, Optional.empty());
  }

  static TextSpace text(int minLength, int maxLength, String charset) {
    return new TextSpace(minLength, maxLength, Optional.of(charset));
  }

  /** One component of a record, for {@link #dict(Class, Field...)} and its tuple twin. */
  static <T, V> Field<T, V> field(String name, Function<T, V> getter, RLSpace<V> space) {
    return new Field<>(name, getter, space);
  }

  /** A record in Java and a dict in Python, with a field named after each component. */
  @SafeVarargs
  @SuppressWarnings("varargs")
  static <R extends Record> DictSpace<R> dict(Class<R> type, Field<R, ?>... fields) {
    return new DictSpace<>(List.of(fields), RecordAssembler.of(type, List.of(fields)));
  }

  /**
   * A map in Java and a dict in Python. Keys keep their order; those of {@code Map.of} are sorted.
   */
  static <V> DictSpace<Map<String, V>> dict(Map<String, ? extends RLSpace<? extends V>> spaces) {
    return DictSpace.ofMap(spaces);
  }

  /** A record in Java and a tuple in Python, with a field named after each component. */
  @SafeVarargs
  @SuppressWarnings("varargs")
  static <R extends Record> TupleSpace<R> tuple(Class<R> type, Field<R, ?>... fields) {
    return new TupleSpace<>(List.of(fields), RecordAssembler.of(type, List.of(fields)));
  }

  /** A list in Java and a tuple in Python. */
  static <V> TupleSpace<List<V>> tuple(List<? extends RLSpace<? extends V>> spaces) {
    return TupleSpace.ofList(spaces);
  }

  /** A list of any length; a tuple in Python, or one batch after {@link SequenceSpace#stacked}. */
  static <E> SequenceSpace<E> sequence(RLSpace<E> element) {
    return new SequenceSpace<>(element, false);
  }

  /** A value of one of several spaces, with that space's index. */
  static <V> OneOfSpace<V> oneOf(List<? extends RLSpace<? extends V>> options) {
    return new OneOfSpace<>(List.copyOf(options));
  }

  static <N, E> GraphSpace<N, E> graph(RLSpace<N> nodes, RLSpace<E> edges) {
    return new GraphSpace<>(nodes, Optional.of(edges));
  }

  /** Graphs with no edges. */
  static <N> GraphSpace<N, Void> graph(RLSpace<N> nodes) {
    return new GraphSpace<>(nodes, Optional.empty());
  }
}
