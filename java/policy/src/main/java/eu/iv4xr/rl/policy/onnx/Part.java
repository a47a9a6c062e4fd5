package eu.iv4xr.rl.policy.onnx;

import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.environment.generic.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A leaf of a space, which is one tensor.
 *
 * @param low the least value of each element, repeated as often as it takes
 */
record Part(String kind, Element element, Shape shape, double[] low, double[] high) {
  /** The places of a sequence's tensors. */
  static final int PLACES = 128;

  private static final int MAX_NESTING = 128;

  /** The leaves of a described space in their order, by paths such as {@code action["aim"][0]}. */
  static Map<String, Part> allOf(String root, byte[] description) {
    Map<String, Part> parts = new LinkedHashMap<>();
    collect(root, (List<?>) new Input(description, MAX_NESTING, description.length).value(), parts);
    return parts;
  }

  private static void collect(String path, List<?> space, Map<String, Part> parts) {
    if (space.get(0).equals("Dict")) {
      ((Map<?, ?>) space.get(1))
          .forEach(
              (key, part) -> {
                String quoted = ((String) key).replace("\\", "\\\\").replace("\"", "\\\"");
                collect(path + "[\"" + quoted + "\"]", (List<?>) part, parts);
              });
    } else if (space.get(0).equals("Tuple")) {
      List<?> items = (List<?>) space.get(1);
      for (int i = 0; i < items.size(); i++) {
        collect(path + "[" + i + "]", (List<?>) items.get(i), parts);
      }
    } else if (space.get(0).equals("OneOf")) {
      List<?> options = (List<?>) space.get(1);
      parts.put(path + ".index", leaf(path, List.of("Discrete", (long) options.size(), 0L)));
      for (int i = 0; i < options.size(); i++) {
        collect(path + ".option(" + i + ")", (List<?>) options.get(i), parts);
      }
    } else if (space.get(0).equals("Sequence")) {
      parts.put(path + ".present", leaf(path, List.of("MultiBinary", List.of((long) PLACES))));
      Map<String, Part> item = new LinkedHashMap<>();
      collect(path + ".items", (List<?>) space.get(1), item);
      item.forEach((itemPath, part) -> parts.put(itemPath, part.atEachPlace()));
    } else {
      parts.put(path, leaf(path, space));
    }
  }

  private static Part leaf(String path, List<?> space) {
    String kind = (String) space.get(0);
    switch (kind) {
      case "Box" -> {
        Element element = Element.named((String) space.get(1));
        double[] low = numbers(element, space.get(3));
        return new Part(kind, element, shape(space.get(2)), low, numbers(element, space.get(4)));
      }
      case "Discrete" -> {
        double[] count = {((Long) space.get(1)).doubleValue()};
        return integers(
            kind, Shape.of(), count, new double[] {((Long) space.get(2)).doubleValue()});
      }
      case "MultiDiscrete" -> {
        double[] counts = numbers(Element.INT32, space.get(2));
        return integers(kind, shape(space.get(1)), counts, numbers(Element.INT32, space.get(3)));
      }
      case "MultiBinary" -> {
        return new Part(
            kind, Element.INT8, shape(space.get(1)), new double[] {0}, new double[] {1});
      }
      default ->
          throw new IllegalArgumentException(
              path + " is a " + kind + " space, which no exported policy has");
    }
  }

  private static Part integers(String kind, Shape shape, double[] counts, double[] starts) {
    double[] high = new double[counts.length];
    Arrays.setAll(high, i -> at(starts, i) + counts[i] - 1);
    return new Part(kind, Element.INT64, shape, starts, high);
  }

  private static Shape shape(Object dimensions) {
    return new Shape(
        ((List<?>) dimensions).stream().map(size -> Math.toIntExact((Long) size)).toList());
  }

  private static double[] numbers(Element element, Object raw) {
    ByteBuffer bytes = ByteBuffer.wrap((byte[]) raw).order(ByteOrder.LITTLE_ENDIAN);
    return IntStream.range(0, bytes.capacity() / element.tensorType.size)
        .mapToDouble(i -> element.get(bytes, i))
        .toArray();
  }

  private static double at(double[] bounds, int index) {
    return bounds[index % bounds.length];
  }

  private Part atEachPlace() {
    List<Integer> dimensions = new ArrayList<>(shape.dimensions());
    dimensions.add(0, PLACES);
    return new Part(kind, element, new Shape(dimensions), low, high);
  }

  int bytes() {
    return Math.multiplyExact(shape.size(), element.tensorType.size);
  }

  /** How this part of a file differs from the part that Java declares. */
  Optional<String> differenceFrom(Part declared) {
    String difference = " is %s in the file, but %s in Java";
    if (!toString().equals(declared.toString())) {
      return Optional.of(difference.formatted(this, declared));
    }
    for (int i = 0, size = shape.size(); i < size; i++) {
      if (differ(low, declared.low, i) || differ(high, declared.high, i)) {
        return Optional.of(which(i) + difference.formatted(range(i), declared.range(i)));
      }
    }
    return Optional.empty();
  }

  /** Some authors spell "unbounded" as infinity, and others as the largest float. */
  private static boolean differ(double[] one, double[] other, int index) {
    return saturate(at(one, index)) != saturate(at(other, index));
  }

  private static double saturate(double bound) {
    return Math.max(-Float.MAX_VALUE, Math.min(Float.MAX_VALUE, bound));
  }

  /**
   * Finds NaN, which a network would turn into a meaningless action. A box's bounds are not
   * enforced, as they were not in training, and categories were checked as they were written.
   */
  Optional<String> faultIn(ByteBuffer values) {
    for (int i = 0, size = element.floating() ? shape.size() : 0; i < size; i++) {
      double value = element.get(values, i);
      if (Double.isNaN(value)) {
        return Optional.of(which(i) + " is " + element.format(value) + ", not " + range(i));
      }
    }
    return Optional.empty();
  }

  private String which(int index) {
    return shape.dimensions().isEmpty() ? "" : " element " + index;
  }

  private String range(int index) {
    return "from " + element.format(at(low, index)) + " to " + element.format(at(high, index));
  }

  @Override
  public String toString() {
    return kind + "(" + shape.dimensions() + ", " + element + ")";
  }
}
