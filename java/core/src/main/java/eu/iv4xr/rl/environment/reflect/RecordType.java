package eu.iv4xr.rl.environment.reflect;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A record class, taken apart and put together by reflection. It need not be public. */
public final class RecordType {
  private static final ClassValue<RecordType> TYPES =
      new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
          return new RecordType(type);
        }
      };

  private final List<RecordComponent> components;
  private final Constructor<?> canonical;
  private final Optional<Constructor<?>> noArguments;
  private volatile Function<Object[], Object> creator;

  private RecordType(Class<?> type) {
    components = List.of(type.getRecordComponents());
    Class<?>[] types = new Class<?>[components.size()];
    for (int i = 0; i < types.length; i++) {
      types[i] = components.get(i).getType();
      components.get(i).getAccessor().setAccessible(true);
    }
    canonical = constructor(type, types).orElseThrow();
    noArguments = constructor(type);
  }

  private static Optional<Constructor<?>> constructor(Class<?> type, Class<?>... parameters) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parameters);
      constructor.setAccessible(true);
      return Optional.of(constructor);
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }

  public static RecordType of(Class<?> type) {
    return TYPES.get(type);
  }

  public List<RecordComponent> components() {
    return components;
  }

  /** The index of the component that a key names, as it is or in snake case; else -1. */
  public int indexOf(String key) {
    for (int i = 0; i < components.size(); i++) {
      if (components.get(i).getName().equals(key) || keyOf(i).equals(key)) {
        return i;
      }
    }
    return -1;
  }

  /** A component's name in snake case, as Python users write it. */
  String keyOf(int index) {
    StringBuilder key = new StringBuilder();
    char previous = '_';
    for (char c : components.get(index).getName().toCharArray()) {
      if (Character.isUpperCase(c) && previous != '_' && !Character.isUpperCase(previous)) {
        key.append('_');
      }
      key.append(Character.toLowerCase(c));
      previous = c;
    }
    return key.toString();
  }

  public Object get(Object instance, int index) {
    return Reflection.call(() -> components.get(index).getAccessor().invoke(instance));
  }

  public Object create(Object[] parts) {
    return Reflection.call(() -> canonical.newInstance(parts));
  }

  public MethodHandle getter(int index) {
    return Reflection.call(
        () -> MethodHandles.lookup().unreflect(components.get(index).getAccessor()));
  }

  public MethodHandle canonicalConstructor() {
    return Reflection.call(() -> MethodHandles.lookup().unreflectConstructor(canonical));
  }

  /** As {@link #create}, for use on every step. Compiled on first use, to keep start-up short. */
  public Function<Object[], Object> creator() {
    if (creator == null) {
      creator =
          Reflection.compile(
              canonicalConstructor().asFixedArity().asSpreader(Object[].class, components.size()));
    }
    return creator;
  }

  /** What the no-argument constructor makes, if there is one. */
  Optional<Object> defaults() {
    return noArguments.map(constructor -> Reflection.call(constructor::newInstance));
  }
}
