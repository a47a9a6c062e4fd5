package eu.iv4xr.rl.search.findings;

import eu.iv4xr.rl.environment.testing.BrokenInvariantError;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;

/**
 * What one sighting of a fault said.
 *
 * @param details the stack trace, or the JVM's last output
 * @param expected what a failed assertion expected, where its library tells; else null
 * @param actual likewise
 */
public record Evidence(String message, String details, String expected, String actual)
    implements Serializable {
  public static Evidence of(String details) {
    return new Evidence("", details, null, null);
  }

  public static Evidence of(Throwable thrown) {
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    Throwable telling = Triage.telling(thrown);
    boolean silent = telling instanceof BrokenInvariantError || telling.getMessage() == null;
    return new Evidence(
        silent ? "" : telling.getMessage(),
        trace.toString(),
        side(telling, "getExpected"),
        side(telling, "getActual"));
  }

  /** The errors of opentest4j and JUnit 4 have these getters; iv4xrl depends on neither. */
  private static String side(Throwable error, String getter) {
    try {
      Object side = error.getClass().getMethod(getter).invoke(error);
      return side == null || side instanceof String
          ? (String) side
          : (String) side.getClass().getMethod("getStringRepresentation").invoke(side);
    } catch (ReflectiveOperationException | ClassCastException e) {
      return null;
    }
  }
}
