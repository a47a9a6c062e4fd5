package eu.iv4xr.rl.environment.reflect;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * Gives Java types to plain values from Python: null, booleans, numbers, text, lists and maps. Only
 * data is built. No class is loaded by name, and no file or URL is made from text.
 */
public final class Binding {
  private static final int LONGEST_QUOTE = 80;

  private Binding() {}

  /**
   * Builds a record. A key is a component's name, as it is or in snake case. Missing keys take
   * their values from the record's no-argument constructor.
   *
   * @throws IllegalArgumentException for an unknown key, a missing one or a wrong type
   */
  public static <R> R toRecord(Class<R> type, Map<?, ?> values) {
    RecordType recordType = RecordType.of(type);
    Optional<Object> defaults = recordType.defaults();
    if (values.isEmpty() && defaults.isPresent()) {
      return type.cast(defaults.get());
    }
    Object[] parts = new Object[recordType.components().size()];
    boolean[] given = new boolean[parts.length];
    for (Map.Entry<?, ?> entry : values.entrySet()) {
      int index = recordType.indexOf(String.valueOf(entry.getKey()));
      if (index < 0 || given[index]) {
        throw refusal(type, (index < 0 ? "unknown" : "repeated") + " key " + quote(entry.getKey()));
      }
      given[index] = true;
      try {
        parts[index] =
            convert(recordType.components().get(index).getGenericType(), entry.getValue());
      } catch (IllegalArgumentException e) {
        throw refusal(type, "key " + quote(entry.getKey()) + ": " + e.getMessage());
      }
    }
    for (int i = 0; i < parts.length; i++) {
      if (!given[i]) {
        if (defaults.isEmpty()) {
          throw refusal(type, "missing key " + quote(recordType.keyOf(i)));
        }
        parts[i] = recordType.get(defaults.get(), i);
      }
    }
    return type.cast(recordType.create(parts));
  }

  private static IllegalArgumentException refusal(Class<?> type, String fault) {
    RecordType recordType = RecordType.of(type);
    StringJoiner keys = new StringJoiner(", ").setEmptyValue("none");
    for (int i = 0; i < recordType.components().size(); i++) {
      keys.add(
          recordType.keyOf(i)
              + " ("
              + recordType.components().get(i).getType().getSimpleName()
              + ")");
    }
    return new IllegalArgumentException(fault + ". Valid keys: " + keys);
  }

  /**
   * Converts a value to a declared type, without loss beyond floating-point rounding.
   *
   * @throws IllegalArgumentException if it does not fit
   */
  public static Object convert(Type type, Object value) {
    if (type instanceof WildcardType wildcard) {
      return convert(wildcard.getUpperBounds()[0], value);
    }
    Type erased = type instanceof ParameterizedType generic ? generic.getRawType() : type;
    if (erased == Object.class) {
      return value;
    } else if (erased == Optional.class) {
      return Optional.ofNullable(value).map(present -> convert(argument(type, 0), present));
    } else if (erased == List.class && value instanceof List<?> items) {
      return items.stream().map(item -> convert(argument(type, 0), item)).toList();
    } else if (erased == Map.class && value instanceof Map<?, ?> entries) {
      Map<Object, Object> map = new LinkedHashMap<>();
      entries.forEach(
          (k, v) -> map.put(convert(argument(type, 0), k), convert(argument(type, 1), v)));
      return Collections.unmodifiableMap(map);
    }
    Object converted = erased instanceof Class<?> plain ? convertPlain(plain, value) : null;
    if (converted == null) {
      throw new IllegalArgumentException(quote(value) + " is not " + describe(erased));
    }
    return converted;
  }

  private static Type argument(Type type, int index) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }

  /** Null if the value does not fit. */
  private static Object convertPlain(Class<?> type, Object value) {
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    if (boxed.isInstance(value)) {
      return value;
    } else if (value instanceof Number number) {
      return convertNumber(boxed, number);
    } else if (type.isRecord() && value instanceof Map<?, ?> values) {
      return toRecord(type, values);
    } else if (type.isArray() && value instanceof List<?> items) {
      Object array = Array.newInstance(type.getComponentType(), items.size());
      for (int i = 0; i < items.size(); i++) {
        Array.set(array, i, convert(type.getComponentType(), items.get(i)));
      }
      return array;
    } else if (type.isEnum() && value instanceof String name) {
      List<Enum<?>> constants = constants(type);
      return constants.stream()
          .filter(constant -> constant.name().equals(name))
          .findFirst()
          .or(() -> constants.stream().filter(c -> c.name().equalsIgnoreCase(name)).findFirst())
          .orElse(null);
    }
    return null;
  }

  private static List<Enum<?>> constants(Class<?> type) {
    return List.of((Enum<?>[]) type.getEnumConstants());
  }

  private static Object convertNumber(Class<?> type, Number number) {
    if (type == Double.class) {
      return number.doubleValue();
    } else if (type == Float.class) {
      boolean overflows =
          Float.isInfinite(number.floatValue()) && Double.isFinite(number.doubleValue());
      return overflows ? null : Float.valueOf(number.floatValue());
    }
    try {
      BigInteger whole = new BigDecimal(number.toString()).toBigIntegerExact();
      if (type == Integer.class) {
        return whole.intValueExact();
      } else if (type == Long.class) {
        return whole.longValueExact();
      } else if (type == Short.class) {
        return whole.shortValueExact();
      } else if (type == Byte.class) {
        return whole.byteValueExact();
      }
      return type == BigInteger.class ? whole : null;
    } catch (ArithmeticException | NumberFormatException notWhole) {
      return null;
    }
  }

  private static String describe(Type type) {
    if (type instanceof Class<?> plain) {
      return plain.isEnum() ? "one of " + constants(plain) : "of type " + plain.getSimpleName();
    }
    return "of type " + type.getTypeName();
  }

  private static String quote(Object value) {
    String text = String.valueOf(value);
    String cut = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return value instanceof String ? "'" + cut + "'" : cut;
  }
}
