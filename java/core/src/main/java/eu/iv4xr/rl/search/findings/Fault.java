package eu.iv4xr.rl.search.findings;

import java.io.Serializable;
import java.util.Locale;

/**
 * What went wrong, and where. Two faults are equal when they are duplicates.
 *
 * @param name the invariant's name, the exception's class, or how the JVM ended
 * @param place a method and perhaps a line, as {@code com.acme.Shop.sell:42}; or empty
 * @param inSystem false for a fault of the environment's class, which is no finding about the
 *     system
 */
public record Fault(Kind kind, String name, String place, boolean inSystem)
    implements Serializable {
  /** How a fault showed itself. */
  public enum Kind {
    INVARIANT,
    ASSERTION,
    EXCEPTION,
    /** An exception that ended another thread. */
    UNCAUGHT,
    HANG,
    CRASH;

    /** Whether it leaves the JVM unfit for another episode. */
    public boolean isFatal() {
      return this == HANG || this == CRASH;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public String title() {
    String what =
        switch (kind) {
          case INVARIANT -> "broken invariant: " + name;
          case ASSERTION -> "failed assertion";
          case UNCAUGHT -> "uncaught " + name;
          default -> name;
        };
    return place.isEmpty() ? what : what + " in " + place;
  }

  /**
   * Whether another sighting is of this fault. The JIT drops the stack trace of an exception that
   * it throws often, so one with no place matches by its class.
   */
  public boolean matches(Fault other) {
    boolean traceless = other.place.isEmpty() && !other.inSystem;
    return traceless ? kind == other.kind && name.equals(other.name) : equals(other);
  }
}
