package eu.iv4xr.rl.environment.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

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
}
