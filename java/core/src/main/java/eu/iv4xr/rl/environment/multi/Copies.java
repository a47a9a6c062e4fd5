package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.reflect.RecordType;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;

/** Copies of arrays, collections, maps and records, which an environment may fill again. */
enum Copies {
  TYPED,
  PLAIN;

  /** As deep as info may be. */
  private static final int MAX_DEPTH = 64;

  /** For Java's callers: what cannot be copied as a value of its own type is left as it is. */
  static Object typed(Object value) {
    try {
      return TYPED.copy(value, 0);
    } catch (RuntimeException e) {
      // It holds itself, or a record's constructor refuses a copy.
      return value;
    }
  }

  /** For info: the copy is the same in Python, but may be of another class in Java. */
  static Object plain(Object value) {
    return PLAIN.copy(value, 0);
  }

  private Object copy(Object value, int depth) {
    if (value == null || value instanceof Number || value instanceof String) {
      return value;
    } else if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "it is nested over " + MAX_DEPTH + " deep, or holds itself");
    } else if (value instanceof Object[] items) {
      return copyItems(items, depth);
    } else if (value.getClass().isArray()) {
      int length = Array.getLength(value);
      Object copy = Array.newInstance(value.getClass().getComponentType(), length);
      System.arraycopy(value, 0, copy, 0, length);
      return copy;
    } else if (value instanceof Record) {
      return copyRecord(value, depth);
    } else if (value instanceof Optional<?> optional) {
      return optional.map(item -> copy(item, depth + 1));
    }
    Object copy = copyContainer(value, depth);
    return this == PLAIN || standsFor(copy, value) ? copy : value;
  }

  private Object copyContainer(Object value, int depth) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(key, copy(item, depth + 1)));
      return copy;
    } else if (value instanceof Collection<?> items) {
      List<Object> copy = new ArrayList<>(items.size());
      items.forEach(item -> copy.add(copy(item, depth + 1)));
      // Copies of a set's items may be equal where the items were not.
      Set<Object> set = value instanceof Set ? new LinkedHashSet<>(copy) : null;
      return set != null && set.size() == copy.size() ? set : copy;
    }
    return value instanceof CharSequence text ? copyText(text) : value;
  }

  @SuppressWarnings("UnnecessaryStringBuilder") // A record's component may have that type.
  private static StringBuilder copyText(CharSequence text) {
    return new StringBuilder(text);
  }

  /** Whether a variable that holds {@code value} could hold {@code copy}. */
  private static boolean standsFor(Object copy, Object value) {
    if (value.getClass().isInstance(copy)) {
      return true;
    }
    // What List.of and its like return can be declared only by an interface.
    boolean unnamed =
        !Modifier.isPublic(value.getClass().getModifiers())
            && value.getClass().getPackageName().equals("java.util");
    return unnamed
        && (value instanceof Set) == (copy instanceof Set)
        && !(value instanceof SortedMap || value instanceof SortedSet || value instanceof Queue)
        && !(value instanceof EnumSet);
  }

  private Object copyItems(Object[] items, int depth) {
    Object[] parts = Arrays.stream(items).map(item -> copy(item, depth + 1)).toArray();
    Class<?> type = items.getClass().getComponentType();
    boolean fit = Arrays.stream(parts).allMatch(part -> part == null || type.isInstance(part));
    return fit ? Arrays.copyOf(parts, parts.length, items.getClass()) : parts;
  }

  private Object copyRecord(Object value, int depth) {
    RecordType type = RecordType.of(value.getClass());
    List<RecordComponent> components = type.components();
    Object[] parts = new Object[components.size()];
    boolean changed = false;
    boolean fit = true;
    for (int i = 0; i < parts.length; i++) {
      Object part = type.get(value, i);
      parts[i] = copy(part, depth + 1);
      if (parts[i] != part) {
        changed = true;
        fit &= components.get(i).getType().isInstance(parts[i]);
      }
    }
    if (!changed) {
      return value;
    } else if (this == TYPED) {
      return fit ? type.create(parts) : value;
    }
    // A constructor may change what it is given, so Python's form does not pass through it again.
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < parts.length; i++) {
      map.put(components.get(i).getName(), parts[i]);
    }
    return map;
  }
}
