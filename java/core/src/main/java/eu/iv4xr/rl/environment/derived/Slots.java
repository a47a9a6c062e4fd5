package eu.iv4xr.rl.environment.derived;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Where the values of a form lie in a flat array, with handles that move them in and out. The
 * handles of a whole type compose into one, which the JIT compiles as it would hand-written code.
 *
 * @param bounds of each element that the form takes up
 * @param write (value, array, offset), into an array of zeros
 * @param read (array, offset) to value
 */
record Slots(List<Bounds> bounds, MethodHandle write, MethodHandle read) {
  record Bounds(double low, double high) {}

  /** Lays records and arrays out part after part, and asks {@code leaf} about all other forms. */
  static Slots of(Form form, Function<Form, Slots> leaf) {
    if (form instanceof Form.Product product) {
      return product(product, product.parts().stream().map(part -> of(part, leaf)).toList());
    } else if (form instanceof Form.Elements array) {
      return array(array, of(array.element(), leaf));
    }
    return leaf.apply(form);
  }

  /** One element, converted by two handles. */
  static Slots single(
      Class<?> carrier, double low, double high, MethodHandle in, MethodHandle out) {
    MethodHandle set =
        MethodHandles.filterArguments(MethodHandles.arrayElementSetter(carrier), 2, in);
    MethodType order =
        MethodType.methodType(void.class, in.type().parameterType(0), carrier, int.class);
    return new Slots(
        List.of(new Bounds(low, high)),
        MethodHandles.permuteArguments(set, order, 1, 2, 0),
        MethodHandles.filterReturnValue(MethodHandles.arrayElementGetter(carrier), out));
  }

  /** Runs handles of one type in turn. A balanced tree stays within the JIT's inlining depth. */
  private static MethodHandle inTurn(List<MethodHandle> steps) {
    int half = steps.size() / 2;
    return half == 0
        ? steps.get(0)
        : MethodHandles.foldArguments(
            inTurn(steps.subList(half, steps.size())), inTurn(steps.subList(0, half)));
  }

  Slots shifted(int offset) {
    MethodHandle shift = Conversions.step("plus", offset);
    return new Slots(
        bounds,
        MethodHandles.filterArguments(write, 2, shift),
        MethodHandles.filterArguments(read, 1, shift));
  }

  /** From a value to a new array. */
  MethodHandle encoder() {
    Class<?> type = write.type().parameterType(0);
    MethodHandle fill =
        MethodHandles.permuteArguments(
            MethodHandles.insertArguments(write, 2, 0),
            MethodType.methodType(void.class, carrier(), type),
            1,
            0);
    MethodHandle filled =
        MethodHandles.foldArguments(
            MethodHandles.dropArguments(MethodHandles.identity(carrier()), 1, type), fill);
    return MethodHandles.foldArguments(filled, newArray(carrier(), bounds.size()));
  }

  MethodHandle decoder() {
    return MethodHandles.insertArguments(read, 1, 0);
  }

  /** For elements that count from 0: how many values each has. */
  int[] counts() {
    return bounds.stream().mapToInt(each -> (int) each.high() + 1).toArray();
  }

  private Class<?> carrier() {
    return read.type().parameterType(0);
  }

  private static MethodHandle newArray(Class<?> type, int length) {
    return MethodHandles.insertArguments(MethodHandles.arrayConstructor(type), 0, length);
  }

  private static Slots product(Form.Product product, List<Slots> parts) {
    List<Bounds> bounds = new ArrayList<>();
    List<MethodHandle> writes = new ArrayList<>();
    int count = parts.size();
    List<Class<?>> place = parts.get(0).read.type().parameterList();
    MethodHandle read =
        MethodHandles.dropArguments(
            product.record().canonicalConstructor().asFixedArity(), count, place);
    List<MethodHandle> reads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Slots part = parts.get(i).shifted(bounds.size());
      bounds.addAll(part.bounds);
      writes.add(MethodHandles.filterArguments(part.write, 0, product.record().getter(i)));
      reads.add(part.read);
    }
    for (int i = count - 1; i >= 0; i--) {
      read = MethodHandles.foldArguments(read, i, reads.get(i));
    }
    return new Slots(bounds, inTurn(writes), read);
  }

  private static Slots array(Form.Elements array, Slots element) {
    Class<?> type = array.type();
    Class<?> carrier = element.carrier();
    int length = array.shape().size();
    MethodHandle count = MethodHandles.constant(int.class, length);
    MethodHandle stride = Conversions.step("stride", element.bounds.size());
    // Both loop bodies take (index, values, flat array, offset).
    MethodType body = MethodType.methodType(void.class, int.class, type, carrier, int.class);

    MethodHandle writeOne =
        MethodHandles.collectArguments(
            MethodHandles.collectArguments(element.write, 2, stride),
            0,
            MethodHandles.arrayElementGetter(type));
    MethodHandle writeAll =
        MethodHandles.countedLoop(
            count, null, MethodHandles.permuteArguments(writeOne, body, 1, 0, 2, 0, 3));
    MethodHandle check =
        Conversions.cast(Conversions.step("requireLength", length), void.class, type);

    MethodHandle readOne =
        MethodHandles.collectArguments(
            MethodHandles.arrayElementSetter(type),
            2,
            MethodHandles.collectArguments(element.read, 1, stride));
    MethodHandle readAll =
        MethodHandles.countedLoop(
            count, null, MethodHandles.permuteArguments(readOne, body, 1, 0, 2, 0, 3));
    MethodHandle filled =
        MethodHandles.foldArguments(
            MethodHandles.dropArguments(MethodHandles.identity(type), 1, carrier, int.class),
            readAll);

    return new Slots(
        Collections.nCopies(length, element.bounds).stream().flatMap(List::stream).toList(),
        MethodHandles.foldArguments(writeAll, check),
        MethodHandles.foldArguments(filled, newArray(type, length)));
  }
}
