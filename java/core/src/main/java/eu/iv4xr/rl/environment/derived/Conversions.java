package eu.iv4xr.rl.environment.derived;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The small steps from which conversions are composed, and handles on them. */
final class Conversions {
  private static final Map<String, Method> STEPS = new HashMap<>();

  static {
    Stream.of(Conversions.class.getDeclaredMethods())
        .forEach(step -> STEPS.put(step.getName(), step));
  }

  private Conversions() {}

  /** A handle on a method of this class, with its first arguments fixed. */
  static MethodHandle step(String name, Object... fixed) {
    return MethodHandles.insertArguments(
        Reflection.call(() -> MethodHandles.lookup().unreflect(STEPS.get(name))), 0, fixed);
  }

  static MethodHandle cast(MethodHandle handle, Class<?> result, Class<?>... parameters) {
    return MethodHandles.explicitCastArguments(handle, MethodType.methodType(result, parameters));
  }

  static MethodHandle function(Function<Object, Object> function, Class<?> from, Class<?> to) {
    return cast(step("apply", function), to, from);
  }

  /** From a number of the form's type to a primitive. */
  static MethodHandle widen(Form.Scalar scalar, Class<?> to) {
    MethodHandle number =
        scalar.unsigned() ? step("unsigned") : MethodHandles.identity(scalar.primitive());
    return cast(number, to, scalar.type());
  }

  /** From a primitive to a number of the form's type. */
  static MethodHandle narrow(Form.Scalar scalar, Class<?> from) {
    return cast(cast(MethodHandles.identity(from), scalar.primitive(), from), scalar.type(), from);
  }

  /** From a constant to its index. */
  static MethodHandle index(Form.Constants constants) {
    Class<?> type = constants.type();
    if (constants.values().get(0) instanceof Boolean) {
      return cast(MethodHandles.identity(boolean.class), int.class, type);
    }
    return cast(step(type.isEnum() ? "ordinal" : "only"), int.class, type);
  }

  /** From an index to the value at it. */
  static MethodHandle lookUp(List<?> values, Class<?> type) {
    return cast(
        MethodHandles.arrayElementGetter(Object[].class).bindTo(values.toArray()), type, int.class);
  }

  static Object apply(Function<Object, Object> function, Object argument) {
    return function.apply(argument);
  }

  static boolean isNull(Object value) {
    return value == null;
  }

  static int unsigned(byte value) {
    return Byte.toUnsignedInt(value);
  }

  @SuppressWarnings("EnumOrdinal")
  static int ordinal(Enum<?> constant) {
    return constant.ordinal();
  }

  static int only(Object constant) {
    Objects.requireNonNull(constant);
    return 0;
  }

  /** A long that is out of range must not wrap round into it. */
  static int saturate(long value) {
    return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, value));
  }

  static int plus(int offset, int at) {
    return at + offset;
  }

  static int stride(int width, int index, int at) {
    return at + index * width;
  }

  static double clamp(double min, double max, boolean whole, float value) {
    return Math.max(min, Math.min(max, whole ? Math.rint(value) : value));
  }

  static void oneHot(int index, float[] vector, int at) {
    vector[at + index] = 1;
  }

  static boolean isSet(float flag) {
    return flag > 0.5f;
  }

  static int largest(int count, float[] vector, int at) {
    int best = 0;
    for (int i = 1; i < count; i++) {
      best = vector[at + i] > vector[at + best] ? i : best;
    }
    return best;
  }

  static boolean isLargest(int count, int index, float[] vector, int at) {
    return largest(count, vector, at) == index;
  }

  static boolean isInstance(Class<?> type, Object value) {
    return type.isInstance(value);
  }

  static void requireLength(int length, Object array) {
    if (Array.getLength(array) != length) {
      throw new IllegalArgumentException(
          "an array has " + Array.getLength(array) + " elements, but its @Size says " + length);
    }
  }
}
