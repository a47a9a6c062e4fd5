package eu.iv4xr.rl.connector;

import java.util.function.BooleanSupplier;

/**
 * How a thread waits before it asks the kernel to wake it, which costs tens of microseconds. It
 * spins briefly and then yields. It keeps that up for as long as its peer's pauses have lately
 * been, but only while no other thread wants the core. For one thread's use.
 */
public final class Patience {
  private static final int SPINS = Runtime.getRuntime().availableProcessors() > 1 ? 200 : 0;
  private static final long BRIEF_NANOS = 50_000;
  private static final long LONGEST_NANOS = 3_000_000;

  /** A yield that takes this long has let another thread run. */
  private static final long SHARED_NANOS = 3_000;

  /** A yield that takes this long has lost a whole time slice, which blocking would not have. */
  private static final long STARVED_NANOS = 500_000;

  /** So many slow yields in one wait can be interrupts, on a core that is otherwise free. */
  private static final int STRAY_HANDOVERS = 8;

  private static final int LONGEST_BACKOFF = 4096;

  private final int spins;
  private long started;
  private long budget = BRIEF_NANOS;
  private int backoff;
  private int waitsWithoutYield;

  private Patience(int spins) {
    this.spins = spins;
  }

  /** For a peer that answers by a store to memory, within microseconds. */
  public static Patience spinning() {
    return new Patience(SPINS);
  }

  /** For a peer whose answer passes through other threads, which need the core. */
  public static Patience yielding() {
    return new Patience(0);
  }

  /** Whether the condition came true in time. If not, block, and then call {@link #woken}. */
  public boolean await(BooleanSupplier condition) {
    for (int i = 0; i < spins; i++) {
      if (condition.getAsBoolean()) {
        return true;
      }
      Thread.onSpinWait();
    }
    started = System.nanoTime();
    if (waitsWithoutYield > 0) {
      waitsWithoutYield--;
      return false;
    }
    int handovers = 0;
    for (long now = started; !condition.getAsBoolean(); ) {
      if (now - started > (handovers > STRAY_HANDOVERS ? BRIEF_NANOS : budget)) {
        return false;
      }
      long before = now;
      yieldCore();
      now = System.nanoTime();
      if (now - before > STARVED_NANOS) {
        backoff = Math.min(4 * backoff + 4, LONGEST_BACKOFF);
        waitsWithoutYield = backoff;
        return condition.getAsBoolean();
      }
      handovers += now - before > SHARED_NANOS ? 1 : 0;
    }
    backoff = Math.max(backoff - 1, 0);
    return true;
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler here.
  private static void yieldCore() {
    Thread.yield();
  }

  public void woken() {
    budget = System.nanoTime() - started < LONGEST_NANOS ? LONGEST_NANOS : BRIEF_NANOS;
  }
}
