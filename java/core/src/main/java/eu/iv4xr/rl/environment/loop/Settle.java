package eu.iv4xr.rl.environment.loop;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for a real-time system to finish what a command began, by reading its state repeatedly. */
public final class Settle {
  private static final long FIRST_PAUSE_NANOS = 20_000;
  private static final long LONGEST_PAUSE_NANOS = 2_000_000;
  private static final int LONGEST_QUOTE = 300;

  private Settle() {}

  /**
   * The first state that is settled.
   *
   * @throws NotSettledException with the last state, if none is before the deadline
   */
  public static <W> W until(Supplier<W> read, Predicate<? super W> settled, Duration deadline) {
    long start = System.nanoTime();
    for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
      // Taken before the read, so that a stall of this thread alone cannot miss a settled state.
      long left = deadline.toNanos() - (System.nanoTime() - start);
      W state = read.get();
      if (settled.test(state)) {
        return state;
      } else if (left <= 0 || Thread.currentThread().isInterrupted()) {
        String last = String.valueOf(state);
        throw new NotSettledException(
            "the system did not settle "
                + (left <= 0 ? "within " + deadline.toMillis() + " ms" : "before an interrupt")
                + "; its last state was "
                + last.substring(0, Math.min(last.length(), LONGEST_QUOTE)));
      }
      LockSupport.parkNanos(Math.min(pause, left));
    }
  }

  /**
   * The state, once it has stayed equal for a time. It needs {@code equals} and {@code hashCode}
   * over its contents, as records of plain values, lists and arrays have here.
   *
   * @throws NotSettledException if it is still changing at the deadline
   */
  public static <W> W untilUnchanged(Supplier<W> read, Duration quiet, Duration deadline) {
    return until(read, new Unchanged(quiet.toNanos()), deadline);
  }

  private static final class Unchanged implements Predicate<Object> {
    private final long quietNanos;
    private Object[] last;
    private int lastHash;
    private long since;

    Unchanged(long quietNanos) {
      this.quietNanos = quietNanos;
    }

    @Override
    public boolean test(Object state) {
      Object[] now = {state};
      // A live list always equals itself; its earlier hash shows that it has changed.
      int hash = Arrays.deepHashCode(now);
      if (hash != lastHash || !Arrays.deepEquals(last, now)) {
        last = now;
        lastHash = hash;
        since = System.nanoTime();
        return false;
      }
      return System.nanoTime() - since >= quietNanos;
    }
  }
}
