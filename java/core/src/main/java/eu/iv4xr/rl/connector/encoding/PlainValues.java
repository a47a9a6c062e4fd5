package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.reflect.RecordType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** Writes the values that info, state and calls return, each as its nearest Python type. */
final class PlainValues {
  private static final int MAX_DEPTH = 64;

  private PlainValues() {}

  static void write(Output out, Object value, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "it is nested over " + MAX_DEPTH + " deep, or holds itself");
    }
    if (value == null) {
      out.nil();
    } else if (value instanceof Double || value instanceof Float || value instanceof BigDecimal) {
      out.real(((Number) value).doubleValue());
    } else if (value instanceof BigInteger number) {
      out.integer(number);
    } else if (isInteger(value)) {
      out.integer(((Number) value).longValue());
    } else if (value instanceof Boolean flag) {
      out.bool(flag);
    } else if (value instanceof String text) {
      out.string(text);
    } else if (value instanceof Enum<?> constant) {
      out.string(constant.name());
    } else if (value instanceof NdArray<?> array) {
      array.writeTo(out);
    } else if (value instanceof Map<?, ?> map) {
      out.mapHeader(map.size());
      map.forEach((key, item) -> writeEntry(out, key, item, depth));
    } else if (value instanceof Record) {
      RecordType type = RecordType.of(value.getClass());
      out.mapHeader(type.components().size());
      for (int i = 0; i < type.components().size(); i++) {
        writeEntry(out, type.components().get(i).getName(), type.get(value, i), depth);
      }
    } else {
      writeRare(out, value, depth);
    }
  }

  static boolean isInteger(Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte;
  }

  private static void writeRare(Output out, Object value, int depth) {
    Optional<NdArray<?>> array = NdArray.ofRectangular(value);
    if (array.isPresent()) {
      array.get().writeTo(out);
    } else if (value instanceof Object[] items) {
      writeRare(out, Arrays.asList(items), depth);
    } else if (value instanceof Collection<?> items) {
      out.arrayHeader(items.size());
      items.forEach(item -> write(out, item, depth + 1));
    } else if (value instanceof Optional<?> optional) {
      write(out, optional.orElse(null), depth + 1);
    } else if (value instanceof CharSequence || value instanceof Character) {
      out.string(value.toString());
    } else if (value instanceof char[] characters) {
      out.string(new String(characters));
    } else {
      throw new IllegalArgumentException(
          "a "
              + value.getClass().getName()
              + " has no Python form; use booleans, numbers, text, enums, arrays, collections, maps or records");
    }
  }

  private static void writeEntry(Output out, Object key, Object value, int depth) {
    if (!(key instanceof String || key instanceof Enum || isInteger(key))) {
      throw new IllegalArgumentException("the key " + key + " is not text, an enum or an integer");
    }
    write(out, key, depth);
    try {
      write(out, value, depth + 1);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("key '" + key + "': " + e.getMessage());
    }
  }
}
