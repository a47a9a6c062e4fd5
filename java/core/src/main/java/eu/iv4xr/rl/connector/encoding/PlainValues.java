package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.reflect.RecordType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The values that info, state and calls return, each as its nearest Python type. */
public final class PlainValues {
  private static final int MAX_DEPTH = 64;

  /** Maps that run none of the user's code when they are read. */
  private static final Set<Class<?>> OWN_MAPS =
      new HashSet<>(
          List.of(
              Map.of("", 0).getClass(), Map.of().getClass(), HashMap.class, LinkedHashMap.class));

  private PlainValues() {}

  /**
   * Reads a user's records, views and collections now, so that any thread can write them later.
   * Flat arrays, and maps of nothing but leaves, are not copied.
   *
   * @throws IllegalArgumentException if a value has no Python form
   */
  @SuppressWarnings("unchecked")
  public static Map<String, ?> detach(Map<String, ?> values) {
    return (Map<String, ?>) detach(values, 0);
  }

  static Object detach(Object value, int depth) {
    if (isLeaf(value)) {
      return value;
    } else if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "it is nested over " + MAX_DEPTH + " deep, or holds itself");
    } else if (value instanceof Map<?, ?> map) {
      return isFlat(map) ? map : detachEntries(map::forEach, depth);
    } else if (value instanceof Record) {
      RecordType type = RecordType.of(value.getClass());
      return detachEntries(
          entry -> {
            for (int i = 0; i < type.components().size(); i++) {
              entry.accept(type.components().get(i).getName(), type.get(value, i));
            }
          },
          depth);
    }
    return detachRare(value, depth);
  }

  private static boolean isLeaf(Object value) {
    return value == null
        || value instanceof Double
        || isInteger(value)
        || value instanceof Boolean
        || value instanceof String
        || value instanceof Float
        || value instanceof BigInteger
        || value instanceof NdArray
        || (value.getClass().isArray() && NdArray.dtypeOf(value.getClass()).isPresent());
  }

  static boolean isInteger(Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte;
  }

  private static boolean isFlat(Map<?, ?> map) {
    if (!OWN_MAPS.contains(map.getClass())) {
      return false;
    }
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (!(entry.getKey() instanceof String && isLeaf(entry.getValue()))) {
        return false;
      }
    }
    return true;
  }

  private static Map<?, ?> detachEntries(Consumer<BiConsumer<Object, Object>> entries, int depth) {
    Map<Object, Object> copy = new LinkedHashMap<>();
    entries.accept(
        (key, value) -> {
          if (!(key instanceof String || key instanceof Enum || isInteger(key))) {
            throw new IllegalArgumentException(
                "the key " + key + " is not text, an enum or an integer");
          }
          try {
            copy.put(detach(key, depth), detach(value, depth + 1));
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("key '" + key + "': " + e.getMessage());
          }
        });
    return copy;
  }

  private static Object detachRare(Object value, int depth) {
    if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof BigDecimal number) {
      return number.doubleValue();
    } else if (value instanceof Object[] items) {
      Optional<NdArray<?>> array = NdArray.ofRectangular(value);
      return array.isPresent() ? array.get() : detachRare(Arrays.asList(items), depth);
    } else if (value instanceof Collection<?> items) {
      List<Object> copy = new ArrayList<>(items.size());
      items.forEach(item -> copy.add(detach(item, depth + 1)));
      return copy;
    } else if (value instanceof Optional<?> optional) {
      return detach(optional.orElse(null), depth + 1);
    } else if (value instanceof CharSequence || value instanceof Character) {
      return value.toString();
    } else if (value instanceof char[] characters) {
      return new String(characters);
    }
    throw new IllegalArgumentException(
        "a "
            + value.getClass().getName()
            + " has no Python form; use booleans, numbers, text, enums, arrays, collections, maps or records");
  }

  /** Writes what {@link #detach} gave. */
  static void write(Output out, Object value) {
    if (value == null) {
      out.nil();
    } else if (value instanceof Double || value instanceof Float) {
      out.real(((Number) value).doubleValue());
    } else if (value instanceof BigInteger number) {
      out.integer(number);
    } else if (value instanceof Number number) {
      out.integer(number.longValue());
    } else if (value instanceof Boolean flag) {
      out.bool(flag);
    } else if (value instanceof String text) {
      out.string(text);
    } else if (value instanceof NdArray<?> array) {
      array.writeTo(out);
    } else if (value instanceof Map<?, ?> map) {
      out.mapHeader(map.size());
      map.forEach(
          (key, item) -> {
            write(out, key);
            write(out, item);
          });
    } else if (value instanceof List<?> items) {
      out.arrayHeader(items.size());
      items.forEach(item -> write(out, item));
    } else {
      NdArray.ofRectangular(value).orElseThrow().writeTo(out);
    }
  }
}
