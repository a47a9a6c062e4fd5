package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;

/**
 * The static fields of one class, for one instance. Subclasses are generated, and only rewritten
 * code calls the public methods.
 */
@SuppressWarnings("EnumOrdinal") // It works on any enum, as EnumMap does.
public abstract class Statics {
  static final Statics[] NONE = {};

  /**
   * Not final, so that the JIT cannot see through it. With hundreds of instances it would take the
   * search for hot code, and compile a copy of it into every access to a static field.
   */
  @SuppressWarnings("FieldCanBeFinal")
  private static MethodHandle search =
      Reflection.call(
          () ->
              MethodHandles.lookup()
                  .findStatic(
                      Statics.class, "search", MethodType.methodType(Statics.class, Class.class)));

  Slot slot;

  /** By ordinal, the objects that hold this instance's fields of an enum's constants. */
  private Enum<?>[] twins;

  protected Statics() {}

  /** The current instance's holder, if this thread has found it before; else null. */
  public static Statics remembered(int slot) {
    Statics[] holders = holders();
    return slot < holders.length ? holders[slot] : null;
  }

  private static Statics[] holders() {
    return Thread.currentThread() instanceof InstanceThread own
        ? own.holders
        : ThreadBinding.current().holders;
  }

  /** The current instance's holder, which this makes and initialises if need be. */
  public static Statics find(Class<?> holderClass) {
    try {
      return (Statics) search.invokeExact(holderClass);
    } catch (Throwable e) {
      throw Reflection.rethrow(e);
    }
  }

  static Statics search(Class<?> holderClass) {
    return Slot.of(holderClass).holder();
  }

  /** Starts the one run of a pure initialiser that serves all instances. */
  public static void beginCommon(Class<?> holderClass) {
    Slot.of(holderClass).beginCommon();
  }

  public static void endCommon(Class<?> holderClass) {
    Slot.of(holderClass).endCommon();
  }

  /** Does for the current instance what the JVM does once before it initialises a subclass. */
  public static void initialise(Class<?> type) {
    Slot slot = Slot.serving(type);
    if (slot != null && !slot.layout().isPure()) {
      slot.holder();
    }
  }

  /**
   * Takes an enum constant that is being constructed as this instance's twin, and gives the
   * constant itself. The JDK caches an enum's constants, so all instances must have the same ones.
   */
  public static Enum<?> adopt(Enum<?> made, Statics holder) {
    int ordinal = made.ordinal();
    if (holder.twins == null || ordinal >= holder.twins.length) {
      holder.twins =
          Arrays.copyOf(holder.twins == null ? new Enum<?>[0] : holder.twins, 2 * ordinal + 1);
    }
    holder.twins[ordinal] = made;
    return constant(made, holder);
  }

  public static Enum<?> constant(Enum<?> made, Statics holder) {
    return holder.slot.constant(made);
  }

  public static Enum<?> twin(Enum<?> constant, Statics holder) {
    Enum<?>[] twins = holder.twins;
    int ordinal = constant.ordinal();
    return twins != null && ordinal < twins.length && twins[ordinal] != null
        ? twins[ordinal]
        : constant;
  }

  /**
   * What the current instance locks in place of an object: for a class or a constant, a lock of its
   * own.
   */
  public static Object lock(Object object) {
    if (object instanceof Class<?> type) {
      return ownLock(object, type);
    }
    return object instanceof Enum<?> constant
        ? ownLock(object, constant.getDeclaringClass())
        : object;
  }

  private static Object ownLock(Object common, Class<?> type) {
    return InstanceScope.current()
        .locks
        .computeIfAbsent(
            common,
            key ->
                type.getClassLoader() instanceof SystemLoader loader && loader.keepsApart(type)
                    ? new Object()
                    : key);
  }
}
