package bench.bugs;

import eu.iv4xr.rl.environment.generic.SafeToShare;
import java.util.HashSet;
import java.util.Set;

/**
 * Times every tool alike, from its first episode to the last of the faults that the property {@code
 * faults} asks for. It then ends the JVM, as it does with no fault at the limit in the property
 * {@code seconds}. Without {@code faults} the tool gets each fault to shrink, and the fewest steps
 * are printed.
 */
@SafeToShare
final class Stopwatch {
  private static final int WANTED = Integer.getInteger("faults", 0);
  private static final Set<String> FOUND = new HashSet<>();
  private static volatile long started;
  private static int fewestSteps = Integer.MAX_VALUE;

  private Stopwatch() {}

  static void start() {
    if (started == 0) {
      startOnce();
    }
  }

  private static synchronized void startOnce() {
    if (started == 0) {
      Thread limit = new Thread(Stopwatch::expire);
      limit.setDaemon(true);
      limit.start();
    }
    started = started == 0 ? System.nanoTime() : started;
  }

  private static void expire() {
    try {
      Thread.sleep((long) (1000 * seconds()));
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    synchronized (Stopwatch.class) {
      if (fewestSteps == Integer.MAX_VALUE) {
        report("missed", FOUND.size());
        Runtime.getRuntime().halt(0);
      }
    }
  }

  static double seconds() {
    return Double.parseDouble(System.getProperty("seconds"));
  }

  /** Returns whether the tool should get the fault. */
  static synchronized boolean note(Throwable fault, int steps) {
    long nanos = System.nanoTime() - started;
    if (WANTED == 0 && steps < fewestSteps) {
      fewestSteps = steps;
      report("steps", steps);
    } else if (WANTED > 0
        && FOUND.add(
            fault instanceof NullPointerException || fault instanceof IndexOutOfBoundsException
                ? fault.getClass().getName()
                : fault.getMessage())
        && FOUND.size() == WANTED) {
      report("found", nanos / 1e6);
      Runtime.getRuntime().halt(0);
    }
    return WANTED == 0;
  }

  static void report(String what, Object figure) {
    System.out.println("\nstopwatch " + what + " " + figure);
    System.out.flush();
  }
}
