package eu.iv4xr.rl.environment.generic;

import java.lang.reflect.Array;
import java.util.Objects;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * Arrays of one shape with inclusive bounds.
 *
 * @param low a bound for each element, or one for all
 * @param high as {@code low}, and of the same length
 */
public record BoxSpace<T>(DType<T> dtype, T low, T high, Shape shape) implements RLSpace<T> {
  public BoxSpace {
    int bounds = Array.getLength(low);
    if (bounds != Array.getLength(high) || (bounds != 1 && bounds != shape.size())) {
      throw new IllegalArgumentException(
          "a box of shape %s needs %d bounds, but low has %d and high has %d"
              .formatted(shape.dimensions(), shape.size(), bounds, Array.getLength(high)));
    }
    for (int i = 0; i < bounds; i++) {
      if (!atMost(dtype, low, i, high, i)) {
        throw new IllegalArgumentException(
            "no value is between low "
                + dtype.format(low, i)
                + " and high "
                + dtype.format(high, i));
      }
    }
  }

  private static <T> boolean atMost(DType<T> dtype, T left, int i, T right, int j) {
    return dtype.floating()
        ? dtype.real(left, i) <= dtype.real(right, j)
        : dtype.ordinal(left, i) <= dtype.ordinal(right, j);
  }

  /** How far the index into the bounds moves for each element. */
  private int boundStride() {
    return Array.getLength(low) == 1 ? 0 : 1;
  }

  @Override
  public Optional<String> whyOutside(T value, boolean nanAllowed) {
    Optional<String> fault = shape.whyNotFilledBy(value);
    if (fault.isPresent()) {
      return fault;
    }
    int stride = boundStride();
    for (int i = 0, size = shape.size(); i < size; i++) {
      int b = i * stride;
      boolean inside = atMost(dtype, low, b, value, i) && atMost(dtype, value, i, high, b);
      if (!inside && !(nanAllowed && dtype.floating() && Double.isNaN(dtype.real(value, i)))) {
        return Optional.of(
            "element %d is %s, outside [%s, %s]"
                .formatted(i, dtype.format(value, i), dtype.format(low, b), dtype.format(high, b)));
      }
    }
    return Optional.empty();
  }

  /**
   * Moves each finite element that is past a bound onto that bound, in place.
   *
   * @return whether all elements are now inside
   */
  public boolean clip(T value) {
    int stride = boundStride();
    for (int i = 0, size = Array.getLength(value); i < size; i++) {
      int b = i * stride;
      boolean below = !atMost(dtype, low, b, value, i);
      if (below || !atMost(dtype, value, i, high, b)) {
        if (dtype.floating() && !Double.isFinite(dtype.real(value, i))) {
          return false;
        }
        System.arraycopy(below ? low : high, b, value, i, 1);
      }
    }
    return true;
  }

  @Override
  public T sample(RandomGenerator random) {
    int size = shape.size();
    T value = dtype.newArray(size);
    for (int i = 0; i < size; i++) {
      int b = i * boundStride();
      if (dtype.floating()) {
        dtype.setReal(value, i, sampleReal(random, dtype.real(low, b), dtype.real(high, b)));
      } else {
        dtype.setOrdinal(
            value, i, sampleOrdinal(random, dtype.ordinal(low, b), dtype.ordinal(high, b)));
      }
    }
    clip(value);
    return value;
  }

  /** Uniform, exponential or normal, as two, one or no bounds are finite: Gymnasium's rule. */
  private static double sampleReal(RandomGenerator random, double low, double high) {
    if (Double.isInfinite(low)) {
      return Double.isInfinite(high) ? random.nextGaussian() : high - random.nextExponential();
    }
    if (Double.isInfinite(high)) {
      return low + random.nextExponential();
    }
    double share = random.nextDouble();
    return low * (1 - share) + high * share;
  }

  private static long sampleOrdinal(RandomGenerator random, long low, long high) {
    if (high < Long.MAX_VALUE) {
      return random.nextLong(low, high + 1);
    }
    return low > Long.MIN_VALUE ? random.nextLong(low - 1, high) + 1 : random.nextLong();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof BoxSpace<?> box
        && dtype == box.dtype
        && shape.dimensions().equals(box.shape.dimensions())
        && Objects.deepEquals(low, box.low)
        && Objects.deepEquals(high, box.high);
  }

  @Override
  public int hashCode() {
    return Objects.hash(dtype, shape);
  }

  @Override
  public String toString() {
    return "Box(" + shape.dimensions() + ", " + dtype + ")";
  }
}
