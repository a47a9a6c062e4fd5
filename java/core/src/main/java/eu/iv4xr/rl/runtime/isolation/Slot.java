package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A class that has a holder: makes and initialises one for each instance. */
final class Slot {
  private static final MethodType NO_ARGUMENTS = MethodType.methodType(void.class);

  private final Layout layout;
  private final Class<?> type;
  private final Class<?> holderClass;
  private final MethodHandles.Lookup lookup;
  private final VarHandle apart;
  private final Map<String, Enum<?>> constants = new ConcurrentHashMap<>();

  /** The holder that a pure initialiser fills while the JVM runs it; else null. */
  private volatile Statics common;

  private volatile boolean inUse;

  Slot(Layout layout, Class<?> type, Class<?> holderClass) {
    this.layout = layout;
    this.type = type;
    this.holderClass = holderClass;
    lookup = Reflection.call(() -> MethodHandles.privateLookupIn(type, MethodHandles.lookup()));
    apart =
        Reflection.call(() -> lookup.findStaticVarHandle(holderClass, Layout.APART, boolean.class));
  }

  static Slot of(Class<?> holderClass) {
    String name = holderClass.getName();
    return ((SystemLoader) holderClass.getClassLoader())
        .slot(name.substring(0, name.length() - Layout.HOLDER_SUFFIX.length()));
  }

  /** Null if the class has no holder. */
  static Slot serving(Class<?> type) {
    return type.getClassLoader() instanceof SystemLoader loader
        ? loader.slot(type.getName())
        : null;
  }

  Layout layout() {
    return layout;
  }

  Class<?> holderClass() {
    return holderClass;
  }

  boolean isInUse() {
    return inUse;
  }

  Statics holder() {
    InstanceScope scope = InstanceScope.current();
    Initialisation initialisation = scope.initialisations.get(this);
    if (initialisation == null) {
      Reflection.call(() -> lookup.ensureInitialized(type));
      // Only the thread that is running the JVM's initialiser gets here before that has ended.
      Statics beingFilled = common;
      if (beingFilled != null) {
        return beingFilled;
      }
      if (layout.isPure()) {
        setApart(true);
      }
      inUse = true;
      initialisation =
          scope.initialisations.computeIfAbsent(
              this, key -> new Initialisation(type.getName(), newHolder()));
    }
    if (initialisation.complete(() -> initialise(scope))) {
      scope.remember(layout.slot(), initialisation.holder());
    }
    return initialisation.holder();
  }

  void beginCommon() {
    common = newHolder();
    setApart(true);
  }

  void endCommon() {
    common = null;
    setApart(false);
  }

  Enum<?> constant(Enum<?> made) {
    return constants.computeIfAbsent(made.name(), name -> made);
  }

  void setApart(boolean value) {
    apart.set(value);
  }

  private Statics newHolder() {
    Statics holder = (Statics) Reflection.call(() -> holderClass.getConstructor().newInstance());
    holder.slot = this;
    return holder;
  }

  private void initialise(InstanceScope scope) {
    if (!type.isInterface()) {
      Statics.initialise(type.getSuperclass());
      initialiseInterfaces(type);
    }
    if (layout.file().hasInitialiser()) {
      Class<?> owner = Instructions.takesNewMethods(layout.file().outline()) ? type : holderClass;
      try {
        lookup.findStatic(owner, Layout.INITIALISE, NO_ARGUMENTS).invokeExact();
      } catch (Error e) {
        throw e;
      } catch (Throwable e) {
        throw new ExceptionInInitializerError(e);
      }
    }
    if (!layout.isPure()) {
      ((SystemLoader) type.getClassLoader()).census().initialised(scope, this);
    }
  }

  private static void initialiseInterfaces(Class<?> subtype) {
    for (Class<?> implemented : subtype.getInterfaces()) {
      initialiseInterfaces(implemented);
      Slot slot = serving(implemented);
      if (slot != null && slot.layout.file().isInitialisedWithSubtypes()) {
        Statics.initialise(implemented);
      }
    }
  }
}
