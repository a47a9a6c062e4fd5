package eu.iv4xr.rl.connector;

import java.util.function.BooleanSupplier;

/**
 * How a thread waits before it asks the kernel to wake it, which costs tens of microseconds. It
 * spins briefly and then yields, for as long as its peer's pauses have lately been.
 *
 * <p>On a busy machine that can keep the peer itself off the core, or lose a whole time slice. So
 * time that was waited in vain is charged to an account, which each saved wake-up pays into, and a
 * thread that is in debt blocks at once. For one thread's use.
 */
public final class Patience {
  private static final int SPINS = Runtime.getRuntime().availableProcessors() > 1 ? 200 : 0;
  private static final long BRIEF_NANOS = 50_000;

  /** A yield that takes this long has let another thread run. */
  private static final long SHARED_NANOS = 3_000;

  /** So many slow yields in one wait can be interrupts, on a core that is otherwise free. */
  private static final int STRAY_HANDOVERS = 8;

  /** A yield that takes this long has lost a time slice, which blocking would not have. */
  private static final long STARVED_NANOS = 500_000;

  private static final long WAKE_UP_NANOS = 20_000;

  /** One part in so many of all time is paid in, so that a thread in debt tries again. */
  private static final long ALLOWANCE = 25;

  private static final long MOST_CREDIT_NANOS = 10_000_000;

  private final int spins;
  private final long longest;
  private final Runnable pause;
  private long started = System.nanoTime();
  private long budget = BRIEF_NANOS;
  private long credit = MOST_CREDIT_NANOS;

  private Patience(int spins, long longest, Runnable pause) {
    this.spins = spins;
    this.longest = longest;
    this.pause = pause;
  }

  /** For a peer that answers by a store to memory, perhaps after running a policy. */
  public static Patience forMemory() {
    return new Patience(SPINS, 3_000_000, Patience::yieldCore);
  }

  /**
   * For a peer that answers through a socket. It never yields: a thread that has yielded is easily
   * preempted by JeroMQ's I/O thread while signalling it, and that thread then spins on the signal.
   */
  public static Patience forSocket() {
    return new Patience(0, SPINS == 0 ? 0 : 250_000, Patience::spinBriefly);
  }

  /** Whether the condition came true in time. If not, block, and then call {@link #woken}. */
  public boolean await(BooleanSupplier condition) {
    for (int i = 0; i < spins; i++) {
      if (condition.getAsBoolean()) {
        return true;
      }
      Thread.onSpinWait();
    }
    long previous = started;
    started = System.nanoTime();
    credit = Math.min(credit + (started - previous) / ALLOWANCE, MOST_CREDIT_NANOS);
    if (credit < 0 || longest == 0) {
      return false;
    }
    int handovers = 0;
    long before = started;
    long now = started;
    while (!condition.getAsBoolean()) {
      before = now;
      pause.run();
      now = System.nanoTime();
      handovers += now - before > SHARED_NANOS ? 1 : 0;
      long allowed = handovers > STRAY_HANDOVERS ? BRIEF_NANOS : budget;
      if (now - before > STARVED_NANOS || now - started > allowed) {
        credit -= Math.min(Math.max(now - before, allowed), MOST_CREDIT_NANOS);
        return condition.getAsBoolean();
      }
    }
    // A peer that answered only once this thread had lost its core was waiting for that core.
    credit += now - before > WAKE_UP_NANOS ? started - before : WAKE_UP_NANOS;
    return true;
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler here.
  private static void yieldCore() {
    Thread.yield();
  }

  private static void spinBriefly() {
    for (int i = 0; i < SPINS / 4; i++) {
      Thread.onSpinWait();
    }
  }

  public void woken() {
    budget = System.nanoTime() - started < longest ? longest : BRIEF_NANOS;
  }
}
