package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Lets reflection reach the static fields that holders have. Rewritten code first makes its own
 * call, so that the JDK checks access and types as ever, and then passes the result here.
 */
public final class HeldFields {
  /** The handles on static fields that have moved. */
  private static final Map<VarHandle, Held> VAR_HANDLES =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** A field of a holder. */
  private record Held(Slot slot, Field field) {
    /** Null if the field stays where it is. */
    static Held of(Field original) {
      Slot slot =
          Modifier.isStatic(original.getModifiers())
              ? Slot.serving(original.getDeclaringClass())
              : null;
      if (slot == null
          || slot.layout().moved().stream().noneMatch(f -> f.name.equals(original.getName()))) {
        return null;
      }
      return new Held(slot, Reflection.call(() -> slot.holderClass().getField(original.getName())));
    }

    MethodHandle onCurrentHolder(MethodHandle accessor) {
      MethodType type = MethodType.methodType(slot.holderClass());
      String name = slot.layout().fetchHolder().name;
      return MethodHandles.foldArguments(
          accessor,
          Reflection.call(() -> MethodHandles.lookup().findStatic(slot.holderClass(), name, type)));
    }
  }

  private HeldFields() {}

  /** The object that has the fields for the current instance: for an enum's constant, its twin. */
  public static Object target(Object object) {
    Slot slot =
        object instanceof Enum<?> constant ? Slot.serving(constant.getDeclaringClass()) : null;
    return slot == null ? object : Statics.twin((Enum<?>) object, slot.holder());
  }

  /** The result of {@code Field.get} or one of its like, which is named. */
  public static Object read(Object result, Field field, String getter) {
    Held held = Held.of(field);
    if (held == null) {
      return result;
    }
    Object holder = held.slot.holder();
    return Reflection.call(
        () -> Field.class.getMethod(getter, Object.class).invoke(held.field, holder));
  }

  public static void write(Field field, Object value) throws IllegalAccessException {
    Held held = Held.of(field);
    if (held != null) {
      held.field.set(held.slot.holder(), value);
    }
  }

  /** Comes before {@code Field.set} changes the class's own field, which others may be reading. */
  public static void prepareWrite(Field field) {
    Held held = Held.of(field);
    if (held != null) {
      held.slot.holder();
    }
  }

  public static MethodHandle accessor(MethodHandle made, MethodHandles.Lookup lookup)
      throws IllegalAccessException {
    Held held = Held.of(MethodHandles.reflectAs(Field.class, made));
    if (held == null) {
      return made;
    }
    return held.onCurrentHolder(
        made.type().returnType() == void.class
            ? lookup.unreflectSetter(held.field)
            : lookup.unreflectGetter(held.field));
  }

  public static VarHandle findStaticVarHandle(
      MethodHandles.Lookup lookup, Class<?> owner, String name, Class<?> type)
      throws NoSuchFieldException, IllegalAccessException {
    MethodHandle getter = lookup.findStaticGetter(owner, name, type);
    return unreflectVarHandle(lookup, MethodHandles.reflectAs(Field.class, getter));
  }

  public static VarHandle unreflectVarHandle(MethodHandles.Lookup lookup, Field field)
      throws IllegalAccessException {
    VarHandle made = lookup.unreflectVarHandle(field);
    Held held = Held.of(field);
    if (held != null) {
      VAR_HANDLES.put(made, held);
    }
    return made;
  }

  /** What to invoke in place of an access method of a handle that has no coordinates. */
  public static MethodHandle invoker(VarHandle handle, String method)
      throws IllegalAccessException {
    VarHandle.AccessMode mode = VarHandle.AccessMode.valueFromMethodName(method);
    Held held = VAR_HANDLES.get(handle);
    return held == null || !handle.isAccessModeSupported(mode)
        ? handle.toMethodHandle(mode)
        : held.onCurrentHolder(
            MethodHandles.lookup().unreflectVarHandle(held.field).toMethodHandle(mode));
  }

  public static Object staticFieldBase(Object result, Object unsafe, Field field) {
    Held held = Held.of(field);
    return held == null ? result : held.slot.holder();
  }

  public static long staticFieldOffset(long result, Object unsafe, Field field) {
    Held held = Held.of(field);
    return held == null
        ? result
        : (long)
            Reflection.call(
                () ->
                    unsafe
                        .getClass()
                        .getMethod("objectFieldOffset", Field.class)
                        .invoke(unsafe, held.field));
  }
}
