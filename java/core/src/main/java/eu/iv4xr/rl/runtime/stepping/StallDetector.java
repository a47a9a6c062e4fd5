package eu.iv4xr.rl.runtime.stepping;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ObjIntConsumer;

/** Calls in more threads for a loop whose rows wait behind ones that block. */
final class StallDetector {
  private final Queue<Watch> watches = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final Executor timer;
  private final ObjIntConsumer<ParallelLoop> addThreads;

  /**
   * @param timer runs a task after the time that counts as a stall
   */
  StallDetector(Executor timer, ObjIntConsumer<ParallelLoop> addThreads) {
    this.timer = timer;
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
    private int added;

    Watch(ParallelLoop loop) {
      this.loop = loop;
    }

    /** Once a loop has stalled, each look doubles its threads. False when no row waits. */
    boolean look() {
      int unclaimed = loop.unclaimed();
      if (unclaimed > 0 && (added > 0 || unclaimed == unclaimedBefore)) {
        added = Math.min(unclaimed, Math.max(2, 2 * added));
        addThreads.accept(loop, added);
      }
      unclaimedBefore = unclaimed;
      return unclaimed > 0;
    }
  }
}
