package eu.iv4xr.rl.search.findings;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.testing.BrokenInvariantError;
import eu.iv4xr.rl.environment.testing.Layer;
import eu.iv4xr.rl.search.probes.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Says which fault an exception or a hang is, and whether the system or its wrapper has it. */
public final class Triage {
  private static final List<String> PLATFORM =
      List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");
  private static final List<String> ASSERTIONS =
      List.of(
          "org.junit.",
          "junit.",
          "org.opentest4j.",
          "org.assertj.",
          "org.hamcrest.",
          "org.testng.",
          "com.google.common.truth.",
          "kotlin.test.");
  private static final int RECURRING = 10;
  private static final int MOST_CAUSES = 50;

  private enum Owner {
    WRAPPER,
    /** In the scope of the coverage. */
    SYSTEM,
    LIBRARY,
    NOBODY
  }

  private final Scope scope;
  private final boolean onlyScope;
  private final List<String> wrappers = new ArrayList<>();
  private final Map<String, Owner> owners = new ConcurrentHashMap<>();

  /**
   * @param onlyScope whether the user has said that nothing outside the scope is the system
   * @param environment what the author wrote, with whatever it wraps
   */
  public Triage(Scope scope, boolean onlyScope, RLEnvironment<?, ?> environment) {
    this.scope = scope;
    this.onlyScope = onlyScope;
    for (RLEnvironment<?, ?> e = environment; e != null; e = e.wrapped().orElse(null)) {
      for (Class<?> c = e.getClass(); c != RLEnvironment.class; c = c.getSuperclass()) {
        if (!(e instanceof Layer)) {
          wrappers.add(c.getName());
        }
      }
    }
  }

  /** The exception, then its causes. */
  private static List<Throwable> chain(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable t = thrown; t != null && chain.size() < MOST_CAUSES; t = t.getCause()) {
      chain.add(t);
    }
    return chain;
  }

  /** The outermost failed assertion, or else the root cause. */
  static Throwable telling(Throwable thrown) {
    List<Throwable> chain = chain(thrown);
    for (Throwable each : chain) {
      if (each instanceof AssertionError && !(each instanceof BrokenInvariantError)) {
        return each;
      }
    }
    return chain.get(chain.size() - 1);
  }

  /** Throws a {@link SetupException} for what no change to the system's code would mend. */
  private static void requireSetUp(Throwable thrown) {
    for (Throwable each : chain(thrown)) {
      boolean initialiser =
          each instanceof ExceptionInInitializerError
              || String.valueOf(each.getMessage()).startsWith("Could not initialize class");
      if (each instanceof LinkageError && !initialiser) {
        throw new SetupException(
            "the environment cannot run: " + each + ". Mend the class path or the JVM's options",
            thrown);
      } else if (each.getClass().getName().matches("java\\.awt\\.(HeadlessException|AWTError)")) {
        throw new SetupException(
            "the system opens a window, and this JVM is headless. Give it a display, as xvfb-run does, and the option -Djava.awt.headless=false",
            thrown);
      }
    }
  }

  /**
   * @param uncaught whether it ended another thread
   * @throws SetupException if it is no fault of the system's or the wrapper's code
   */
  public Fault of(Throwable thrown, boolean uncaught) {
    requireSetUp(thrown);
    Throwable telling = telling(thrown);
    if (thrown instanceof BrokenInvariantError) {
      StackTraceElement line = thrown.getCause() == null ? null : caller(telling);
      return new Fault(Fault.Kind.INVARIANT, thrown.getMessage(), place(line), true);
    } else if (telling instanceof OutOfMemoryError) {
      return crash("out of memory");
    }
    String name = telling.getClass().getName();
    Fault.Kind kind = uncaught ? Fault.Kind.UNCAUGHT : Fault.Kind.EXCEPTION;
    StackTraceElement line = telling instanceof AssertionError ? caller(telling) : null;
    if (line != null) {
      boolean oracle = owner(line) == Owner.WRAPPER || !line.equals(telling.getStackTrace()[0]);
      return new Fault(oracle && !uncaught ? Fault.Kind.ASSERTION : kind, name, place(line), true);
    }
    List<StackTraceElement> frames = new ArrayList<>();
    chain(thrown).forEach(each -> frames.addAll(0, Arrays.asList(each.getStackTrace())));
    line = blamed(telling instanceof StackOverflowError ? cycle(frames) : frames);
    return new Fault(kind, name, place(line), line != null && owner(line) != Owner.WRAPPER);
  }

  /** Without the line, which changes from one look at a loop to the next. */
  public Fault ofHang(List<StackTraceElement> stack) {
    StackTraceElement line = blamed(stack);
    return line == null
        ? new Fault(Fault.Kind.HANG, "hang", "", true)
        : new Fault(Fault.Kind.HANG, "hang", method(line), owner(line) != Owner.WRAPPER);
  }

  public static Fault crash(String how) {
    return new Fault(Fault.Kind.CRASH, "JVM crash (" + how + ")", "", true);
  }

  /** The line that made an assertion. */
  private StackTraceElement caller(Throwable failed) {
    return Arrays.stream(failed.getStackTrace())
        .filter(frame -> owner(frame) != Owner.NOBODY)
        .findFirst()
        .orElse(null);
  }

  /** The system's innermost line that the wrapper called; else a library's; else the wrapper's. */
  private StackTraceElement blamed(List<StackTraceElement> frames) {
    StackTraceElement library = null;
    for (StackTraceElement frame : frames) {
      Owner owner = owner(frame);
      if (owner == Owner.SYSTEM || owner == Owner.WRAPPER) {
        return owner == Owner.WRAPPER && library != null ? library : frame;
      } else if (owner == Owner.LIBRARY && library == null && !onlyScope) {
        library = frame;
      }
    }
    return library;
  }

  /** The stack can run out at any call of the cycle, so its frames are put in a fixed order. */
  private static List<StackTraceElement> cycle(List<StackTraceElement> frames) {
    Map<StackTraceElement, Integer> counts = new HashMap<>();
    frames.forEach(frame -> counts.merge(frame, 1, Integer::sum));
    List<StackTraceElement> cycle = new ArrayList<>(counts.keySet());
    cycle.removeIf(frame -> counts.get(frame) < RECURRING);
    cycle.sort(Comparator.comparing(Triage::place));
    return cycle.isEmpty() ? frames : cycle;
  }

  private Owner owner(StackTraceElement frame) {
    return owners.computeIfAbsent(frame.getClassName(), this::owner);
  }

  private Owner owner(String name) {
    if (wrappers.stream().anyMatch(each -> name.equals(each) || name.startsWith(each + "$"))) {
      return Owner.WRAPPER;
    } else if (Stream.concat(PLATFORM.stream(), ASSERTIONS.stream()).anyMatch(name::startsWith)) {
      return Owner.NOBODY;
    } else if (scope.includes(name.replace('.', '/'))) {
      return Owner.SYSTEM;
    }
    return name.startsWith("eu.iv4xr.rl.") ? Owner.NOBODY : Owner.LIBRARY;
  }

  private static String method(StackTraceElement frame) {
    return frame.getClassName() + "." + frame.getMethodName();
  }

  private static String place(StackTraceElement frame) {
    if (frame == null) {
      return "";
    }
    return method(frame) + (frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber());
  }
}
