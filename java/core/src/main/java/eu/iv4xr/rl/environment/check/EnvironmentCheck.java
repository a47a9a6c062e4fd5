package eu.iv4xr.rl.environment.check;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.reflect.Reflection;
import eu.iv4xr.rl.environment.testing.Harness;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Plays an environment at random and says what is wrong with it. It needs no server. */
public final class EnvironmentCheck {
  private static final Duration BUDGET = Duration.ofSeconds(20);
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);
  private static final long WATCH_MILLIS = 20;

  private EnvironmentCheck() {}

  /** Throws an {@link AssertionError} that lists the findings, if there are any. */
  public static void assertSound(Supplier<? extends RLEnvironment<?, ?>> environments) {
    run(environments).assertPassed();
  }

  /**
   * Checks for 20 seconds at most, constructors aside, and takes a call of 30 seconds for a hang.
   */
  public static Report run(Supplier<? extends RLEnvironment<?, ?>> environments) {
    return run(environments, BUDGET, CALL_TIMEOUT);
  }

  /**
   * Checks an environment. A call that hangs is interrupted and left behind on a daemon thread.
   *
   * @param environments gives a new instance each time; each is closed after use
   * @param budget after which no call but {@code close} begins; a fast environment needs far less
   * @param callTimeout how long one call may take. Constructors have this much time in all beyond
   *     the budget
   */
  public static Report run(
      Supplier<? extends RLEnvironment<?, ?>> environments, Duration budget, Duration callTimeout) {
    Logbook log = new Logbook(budget, callTimeout);
    FutureTask<Void> examination =
        new FutureTask<>(new Examination(() -> Harness.make(environments::get), log), null);
    Thread thread = new Thread(examination, "iv4xrl-check");
    thread.setDaemon(true);
    thread.start();
    try {
      while (thread.isAlive()) {
        Optional<Logbook.Call> late =
            log.callUnderWay()
                .filter(call -> System.nanoTime() - call.since() > callTimeout.toNanos());
        if (late.isPresent()) {
          log.add(
              Finding.Kind.HANG,
              "No answer came within "
                  + callTimeout.toMillis()
                  + " ms from "
                  + late.get().what().get()
                  + ". It was"
                  + Logbook.frames(thread.getStackTrace()));
          return log.report();
        }
        thread.join(WATCH_MILLIS);
      }
      examination.get();
      return log.report();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("the check was interrupted", e);
    } catch (ExecutionException e) {
      throw Reflection.<RuntimeException>rethrow(e.getCause());
    } finally {
      log.expire();
      examination.cancel(true);
    }
  }
}
