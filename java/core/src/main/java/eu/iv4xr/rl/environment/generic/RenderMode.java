package eu.iv4xr.rl.environment.generic;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.util.EnumSet;
import java.util.Set;

/** A form in which an environment can show itself, named as in Gymnasium. */
public enum RenderMode {
  RGB_ARRAY("render"),
  ANSI("renderText");

  private final String method;

  RenderMode(String method) {
    this.method = method;
  }

  /** A new set of the modes whose methods a subclass of {@code base} overrides. */
  public static Set<RenderMode> overriddenIn(Class<?> type, Class<?> base) {
    Set<RenderMode> modes = EnumSet.noneOf(RenderMode.class);
    for (RenderMode mode : values()) {
      if (Reflection.overrides(type, base, mode.method)) {
        modes.add(mode);
      }
    }
    return modes;
  }
}
