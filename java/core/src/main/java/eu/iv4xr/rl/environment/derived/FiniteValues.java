package eu.iv4xr.rl.environment.derived;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lists and numbers the values of a form that has only so many. */
final class FiniteValues {
  private static final int MOST_VALUES = 1 << 16;

  private FiniteValues() {}

  /** Whether every number in a form is a bounded integer, and every size fixed. */
  static boolean isFinite(Form form) {
    if (form instanceof Form.Product product) {
      return product.parts().stream().allMatch(FiniteValues::isFinite);
    } else if (form instanceof Form.Alternatives choice) {
      return choice.options().stream().allMatch(FiniteValues::isFinite);
    } else if (form instanceof Form.Elements array) {
      return isFinite(array.element());
    }
    return form instanceof Form.Constants
        || (form instanceof Form.Scalar scalar && scalar.countable());
  }

  /** Options in their declared order; within a record, the last component changes fastest. */
  static List<?> of(Form form) {
    if (form instanceof Form.Constants constants) {
      return constants.values();
    } else if (form instanceof Form.Scalar scalar && scalar.countable()) {
      requireFew(form, scalar.max() - scalar.min() + 1);
      Function<Integer, Object> narrow = Reflection.compile(Conversions.narrow(scalar, int.class));
      return IntStream.rangeClosed((int) scalar.min(), (int) scalar.max())
          .mapToObj(narrow::apply)
          .toList();
    } else if (form instanceof Form.Alternatives choice) {
      List<Object> values = new ArrayList<>();
      choice.options().forEach(option -> values.addAll(of(option)));
      requireFew(form, values.size());
      return values;
    } else if (form instanceof Form.Product product) {
      return combinations(product);
    }
    throw new IllegalArgumentException(
        "the values of a "
            + form.type().getSimpleName()
            + " cannot be listed as one discrete space. Use enums, booleans, and integers with a @Range");
  }

  /** One int: the index of the value, or -1 for one outside the form. */
  static Slots slot(Form form) {
    List<?> values = of(form);
    MethodHandle index;
    if (form instanceof Form.Constants constants) {
      index = Conversions.index(constants);
    } else {
      Function<Object, Integer> indices = indices(values);
      index = Conversions.function(indices::apply, form.type(), int.class);
    }
    return Slots.single(
        int[].class, 0, values.size() - 1, index, Conversions.lookUp(values, form.type()));
  }

  static <T> Function<T, Integer> indices(List<?> values) {
    Map<Object, Integer> indices = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      indices.put(values.get(i), i);
    }
    return value -> indices.getOrDefault(value, -1);
  }

  private static List<?> combinations(Form.Product product) {
    List<? extends List<?>> choices = product.parts().stream().map(FiniteValues::of).toList();
    double count = choices.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
    requireFew(product, count);
    List<Object> values = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      Object[] parts = new Object[choices.size()];
      int rest = number;
      for (int i = parts.length - 1; i >= 0; i--) {
        parts[i] = choices.get(i).get(rest % choices.get(i).size());
        rest /= choices.get(i).size();
      }
      values.add(product.record().create(parts));
    }
    return values;
  }

  private static void requireFew(Form form, double count) {
    if (count > MOST_VALUES) {
      throw new IllegalArgumentException(
          "a %s has %.0f values, and at most %d can be listed. Narrow its ranges, or use Spaces.of"
              .formatted(form.type().getSimpleName(), count, MOST_VALUES));
    }
  }
}
