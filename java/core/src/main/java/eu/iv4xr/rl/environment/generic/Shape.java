package eu.iv4xr.rl.environment.generic;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The dimensions of an array. A scalar has none. */
public record Shape(List<Integer> dimensions) {
  public Shape {
    dimensions = List.copyOf(dimensions);
    long size = 1;
    for (int dimension : dimensions) {
      size *= dimension;
      if (dimension < 0 || size > Integer.MAX_VALUE) {
        throw new IllegalArgumentException("no array can have the shape " + dimensions);
      }
    }
  }

  public static Shape of(int... dimensions) {
    List<Integer> boxed = new ArrayList<>();
    for (int dimension : dimensions) {
      boxed.add(dimension);
    }
    return new Shape(boxed);
  }

  /** The number of elements. */
  public int size() {
    int size = 1;
    for (int i = 0; i < dimensions.size(); i++) {
      size *= dimensions.get(i);
    }
    return size;
  }

  /** Says why {@code value} is not a flat array of this shape. */
  Optional<String> whyNotFilledBy(Object value) {
    if (value == null) {
      return Optional.of("it is null");
    }
    int length = Array.getLength(value);
    return length == size()
        ? Optional.empty()
        : Optional.of("it has " + length + " elements, but shape " + dimensions + " has " + size());
  }
}
