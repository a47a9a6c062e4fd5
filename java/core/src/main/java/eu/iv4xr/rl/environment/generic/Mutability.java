package eu.iv4xr.rl.environment.generic;

import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * What a class's declaration shows about whether its instances can change.
 *
 * @param fields the instance fields that can be read, inherited ones included
 * @param opaque whether there are others that cannot, as in the JDK's classes
 * @param assignable whether any readable field is not final
 * @param frozen whether nothing reachable from an instance can change
 */
record Mutability(
    List<java.lang.reflect.Field> fields, boolean opaque, boolean assignable, boolean frozen) {
  private static final Set<Class<?>> VALUES =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class,
          Class.class);

  private static final ClassValue<Mutability> CLASSES =
      new ClassValue<>() {
        @Override
        protected Mutability computeValue(Class<?> type) {
          return inspect(type, new HashSet<>());
        }
      };

  static Mutability of(Class<?> type) {
    return CLASSES.get(type);
  }

  /** Whether every value of a declared type is frozen. */
  static boolean alwaysFrozen(Type type) {
    return type instanceof Class<?> plain
        && (plain.isPrimitive() || (closed(plain) && of(plain).frozen));
  }

  private static boolean closed(Class<?> type) {
    return Modifier.isFinal(type.getModifiers()) || type.isEnum() || isValue(type);
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive()
        || VALUES.contains(type)
        || type.getPackageName().equals("java.time")
        || type.isAnnotationPresent(Immutable.class);
  }

  private static Mutability inspect(Class<?> type, Set<Class<?>> enclosing) {
    if (type.isArray() || isValue(type)) {
      return new Mutability(List.of(), false, type.isArray(), !type.isArray());
    }
    List<java.lang.reflect.Field> fields = new ArrayList<>();
    boolean opaque = false;
    for (Class<?> c = type; c != null && c != Enum.class; c = c.getSuperclass()) {
      for (var field : c.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          if (field.trySetAccessible()) {
            fields.add(field);
          } else {
            opaque = true;
          }
        }
      }
    }
    boolean assignable = fields.stream().anyMatch(f -> !Modifier.isFinal(f.getModifiers()));
    boolean frozen = !opaque && !assignable;
    enclosing.add(type);
    for (var field : fields) {
      Class<?> part = field.getType();
      frozen =
          frozen && closed(part) && (enclosing.contains(part) || inspect(part, enclosing).frozen);
    }
    enclosing.remove(type);
    return new Mutability(List.copyOf(fields), opaque, assignable, frozen);
  }
}
