package eu.iv4xr.rl.environment.check;

import eu.iv4xr.rl.environment.testing.BrokenInvariantError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the checking thread has found and is doing, for the thread that watches it. */
final class Logbook {
  /** Ends a check whose environment has thrown, or whose time is up. */
  static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** A call into the environment that is under way. */
  record Call(Supplier<String> what, long since) {}

  private static final int FRAMES_SHOWN = 8;

  /** The faults that one step shows. */
  private static final List<Finding.Kind> OF_A_STEP =
      List.of(
          Finding.Kind.OBSERVATION_OUTSIDE_SPACE,
          Finding.Kind.REWARD_NOT_FINITE,
          Finding.Kind.EXCEPTION,
          Finding.Kind.BROKEN_INVARIANT);

  private final Map<Finding.Kind, Finding> findings = new EnumMap<>(Finding.Kind.class);
  private final Map<Finding.Kind, Shortening.Lead> leads = new EnumMap<>(Finding.Kind.class);
  private final List<String> warnings = new ArrayList<>();
  private final AtomicLong steps = new AtomicLong();
  private long constructionNanos;
  private volatile long deadline;
  private volatile Call call;
  private volatile double speed = Double.NaN;

  /**
   * @param forConstructors how much of their time, in all, is not taken from the budget
   */
  Logbook(Duration budget, Duration forConstructors) {
    constructionNanos = forConstructors.toNanos();
    deadline = System.nanoTime() + budget.toNanos();
  }

  synchronized void add(Finding.Kind kind, String message) {
    findings.putIfAbsent(kind, new Finding(kind, message));
  }

  /** Gives the episode under way to the faults that have none yet. */
  synchronized void lead(Supplier<Shortening.Lead> episode) {
    for (Finding.Kind kind : OF_A_STEP) {
      if (findings.containsKey(kind)) {
        leads.computeIfAbsent(kind, unused -> episode.get());
      }
    }
  }

  synchronized Map<Finding.Kind, Shortening.Lead> leads() {
    return new EnumMap<>(leads);
  }

  synchronized void extend(Finding.Kind kind, String sentence) {
    findings.put(kind, new Finding(kind, findings.get(kind).message() + "\n  " + sentence));
  }

  synchronized void warn(String message) {
    warnings.add(message);
  }

  synchronized Report report() {
    return new Report(List.copyOf(findings.values()), warnings, steps.get(), speed);
  }

  /** Runs the environment's code, unless the time is up. */
  <T> T call(Supplier<String> what, Supplier<T> code) {
    if (nanosLeft() <= 0) {
      throw new Stop();
    }
    return callEvenIfLate(what, code);
  }

  /** A check makes about 16 instances, and a service can take seconds to start each. */
  <T> T construct(Supplier<T> constructor) {
    long started = System.nanoTime();
    T made = call(() -> "the constructor", constructor);
    postpone(System.nanoTime() - started);
    return made;
  }

  private synchronized void postpone(long nanos) {
    long granted = Math.min(nanos, constructionNanos);
    constructionNanos -= granted;
    deadline += granted;
  }

  <T> T callEvenIfLate(Supplier<String> what, Supplier<T> code) {
    call = new Call(what, System.nanoTime());
    try {
      return code.get();
    } catch (BrokenInvariantError e) {
      add(
          Finding.Kind.BROKEN_INVARIANT,
          "The invariant \"" + e.getMessage() + "\" does not hold after " + what.get() + ".");
      throw new Stop();
    } catch (Throwable e) {
      StringBuilder text =
          new StringBuilder(
              "An exception came from " + what.get() + ": " + e + frames(e.getStackTrace()));
      if (e.getCause() != null) {
        text.append("\n  caused by ")
            .append(e.getCause())
            .append(frames(e.getCause().getStackTrace()));
      }
      add(Finding.Kind.EXCEPTION, text.toString());
      throw new Stop();
    } finally {
      call = null;
    }
  }

  Optional<Call> callUnderWay() {
    return Optional.ofNullable(call);
  }

  /** A call that was given up for hung may yet return, and no other must follow it. */
  synchronized void expire() {
    constructionNanos = 0;
    deadline = System.nanoTime();
  }

  long nanosLeft() {
    return deadline - System.nanoTime();
  }

  void countStep() {
    steps.incrementAndGet();
  }

  void setSpeed(double stepsPerSecond) {
    speed = stepsPerSecond;
  }

  private static boolean isPlumbing(String name) {
    return Stream.of(
            "java.lang.ClassValue", "eu.iv4xr.rl.environment.derived.", "eu.iv4xr.rl.runtime.")
        .anyMatch(name::startsWith);
  }

  static String frames(StackTraceElement[] stack) {
    // Deriving a space takes enough frames to push the author's own out of view.
    return Stream.of(stack)
        .takeWhile(frame -> !frame.getClassName().equals(Player.class.getName()))
        .filter(frame -> frame.equals(stack[0]) || !isPlumbing(frame.getClassName()))
        .limit(FRAMES_SHOWN)
        .map(frame -> "\n    at " + frame)
        .collect(Collectors.joining());
  }
}
