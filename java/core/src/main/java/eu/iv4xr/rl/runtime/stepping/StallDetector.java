package eu.iv4xr.rl.runtime.stepping;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.ObjIntConsumer;

/** Calls in more threads for a loop whose rows wait behind ones that block. */
final class StallDetector {
  /** After so many looks with no progress, even a thread that computes may be stuck for good. */
  private static final int MOST_LOOKS = 100;

  private final Queue<Watch> watches = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final Executor timer;
  private final BooleanSupplier anyWaits;
  private final ObjIntConsumer<ParallelLoop> addThreads;

  /**
   * @param timer runs a task after the time that counts as a stall
   * @param anyWaits whether some thread is waiting inside a job, and not computing
   */
  StallDetector(Executor timer, BooleanSupplier anyWaits, ObjIntConsumer<ParallelLoop> addThreads) {
    this.timer = timer;
    this.anyWaits = anyWaits;
    this.addThreads = addThreads;
  }

  /** Watches a loop until each of its rows has begun. */
  void watch(ParallelLoop loop) {
    for (Watch first; (first = watches.peek()) != null && first.loop.isDone(); ) {
      watches.remove(first);
    }
    watches.add(new Watch(loop));
    schedule();
  }

  private void schedule() {
    if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
      timer.execute(this::look);
    }
  }

  private void look() {
    watches.removeIf(watch -> !watch.look());
    // In this order, a loop that is added meanwhile is seen either here or by its own `schedule`.
    scheduled.set(false);
    if (!watches.isEmpty()) {
      schedule();
    }
  }

  private final class Watch {
    private final ParallelLoop loop;
    private int unclaimedBefore = -1;
    private int vainLooks;
    private int added;

    Watch(ParallelLoop loop) {
      this.loop = loop;
    }

    /** Once a loop has stalled, each look doubles its threads. False when no row waits. */
    boolean look() {
      int unclaimed = loop.unclaimed();
      vainLooks = unclaimed == unclaimedBefore ? vainLooks + 1 : 0;
      if (unclaimed > 0 && (added > 0 || isStalled())) {
        added = Math.min(unclaimed, Math.max(2, 2 * added));
        addThreads.accept(loop, added);
      }
      unclaimedBefore = unclaimed;
      return unclaimed > 0;
    }

    /** Asking pauses the JVM, so it happens at the first, second and fourth look, and so on. */
    private boolean isStalled() {
      return vainLooks > MOST_LOOKS
          || (Integer.bitCount(vainLooks) == 1 && anyWaits.getAsBoolean());
    }
  }
}
