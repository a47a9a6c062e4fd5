package eu.iv4xr.rl.environment.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** How an environment is made from its class. */
public final class Construction {
  private Construction() {}

  /** The constructor that takes a config record, or else the one that takes nothing. */
  public static Constructor<?> constructorOf(Class<?> type) {
    List<Constructor<?>> configured = new ArrayList<>();
    List<Constructor<?>> plain = new ArrayList<>();
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      Class<?>[] parameters = constructor.getParameterTypes();
      boolean offered =
          Modifier.isPublic(constructor.getModifiers()) || !Modifier.isPublic(type.getModifiers());
      if (offered && parameters.length == 0) {
        plain.add(constructor);
      } else if (offered && parameters.length == 1 && parameters[0].isRecord()) {
        configured.add(constructor);
      }
    }
    List<Constructor<?>> found = configured.isEmpty() ? plain : configured;
    if (found.size() != 1) {
      throw new IllegalArgumentException(
          type.getName()
              + " needs one public constructor that takes a config record, or one that takes nothing");
    }
    found.get(0).setAccessible(true);
    return found.get(0);
  }

  /**
   * Binds the config now and constructs later, so that a bad config can be told from a constructor
   * that throws.
   *
   * @throws IllegalArgumentException if the config does not fit
   */
  public static <T> Supplier<T> prepare(Class<? extends T> type, Map<String, ?> config) {
    Constructor<?> constructor = constructorOf(type);
    Object[] arguments = new Object[constructor.getParameterCount()];
    if (arguments.length == 1) {
      arguments[0] = Binding.toRecord(constructor.getParameterTypes()[0], config);
    } else if (!config.isEmpty()) {
      throw new IllegalArgumentException(
          "unknown keys " + config.keySet() + ". This environment has no config");
    }
    return () -> type.cast(Reflection.call(() -> constructor.newInstance(arguments)));
  }
}
