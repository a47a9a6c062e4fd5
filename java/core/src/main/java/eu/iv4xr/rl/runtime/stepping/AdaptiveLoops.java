package eu.iv4xr.rl.runtime.stepping;

import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;

/**
 * Starts loops with as many threads as have lately been fastest, and adds more when instances wait.
 * More busy threads than cores would gain nothing, and would keep the JIT from compiling.
 */
final class AdaptiveLoops {
  private static final long STALL_MILLIS = 2;

  private final int mostStripes;
  private final ObjIntConsumer<ParallelLoop> addThread;
  private final ScheduledExecutorService timer;
  private final ThreadCountTuner tuner;
  private final StallDetector stalls;

  /**
   * @param usual how many threads suit instances that compute and never wait
   * @param addThread sets the thread of a given number to work on a loop
   */
  AdaptiveLoops(
      StepExecutor owner,
      int size,
      int usual,
      int mostStripes,
      ObjIntConsumer<ParallelLoop> addThread) {
    this.mostStripes = mostStripes;
    this.addThread = addThread;
    timer = Executors.newSingleThreadScheduledExecutor(owner::newThread);
    tuner = new ThreadCountTuner(Math.min(size, usual), Math.min(size, StepExecutor.MOST_THREADS));
    stalls =
        new StallDetector(
            this::afterStall,
            () -> owner.busyThreads().stream().anyMatch(AdaptiveLoops::isWaiting),
            (loop, more) -> addThreads(loop, usual, usual + more));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The look does not throw.
  private void afterStall(Runnable look) {
    timer.schedule(look, STALL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /**
   * A thread that waits for a socket is runnable, in a native method. Only speed depends on this.
   */
  private static boolean isWaiting(Thread thread) {
    if (thread.getState() != Thread.State.RUNNABLE) {
      return true;
    }
    StackTraceElement[] frames = thread.getStackTrace();
    return frames.length > 0 && frames[0].isNativeMethod();
  }

  /**
   * @param timed whether these are steps, whose time says how many threads are best
   * @param callers 1 if the calling thread will work as number 0, and else 0
   */
  ParallelLoop begin(int[] rows, IntConsumer job, boolean timed, int callers) {
    int width = Math.min(rows.length, tuner.width());
    LongConsumer record = timed ? nanos -> tuner.record(rows.length, nanos) : nanos -> {};
    ParallelLoop loop = new ParallelLoop(rows, job, Math.min(width, mostStripes), record);
    stalls.watch(loop);
    addThreads(loop, callers, width);
    return loop;
  }

  /** Calls in the threads numbered from {@code first} up to {@code end}, while rows wait. */
  private void addThreads(ParallelLoop loop, int first, int end) {
    try {
      for (int thread = first; thread < end && loop.unclaimed() > 0; thread++) {
        addThread.accept(loop, thread);
      }
    } catch (RejectedExecutionException | OutOfMemoryError noThreadToBeHad) {
      // The threads that the loop has go on, and the stall detector asks again.
    }
  }

  void close() {
    timer.shutdownNow();
  }
}
