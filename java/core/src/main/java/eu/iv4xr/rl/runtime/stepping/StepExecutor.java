package eu.iv4xr.rl.runtime.stepping;

import eu.iv4xr.rl.runtime.isolation.InstanceThread;
import eu.iv4xr.rl.runtime.isolation.ThreadUse;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * The threads that call the instances of one batch. A job takes an instance's row, and must not
 * throw. Only {@link #abort} and {@link #busyThreads} may be called beside the session's thread.
 */
public abstract sealed class StepExecutor implements AutoCloseable
    permits PooledExecutor, PinnedExecutor {
  public static final int MOST_THREADS = 1024;
  static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final String name;
  private final Set<Thread> busy = ConcurrentHashMap.newKeySet();
  private volatile boolean aborted;

  StepExecutor(String name) {
    this.name = name;
  }

  /**
   * @param threads how many threads the instances are spread over, for good; empty to let the
   *     executor choose
   */
  public static StepExecutor of(int size, ThreadUse use, Optional<Integer> threads, String name) {
    if (threads.isPresent()) {
      return new PinnedExecutor(size, threads.get(), name);
    }
    return switch (use) {
      case ANY -> new PooledExecutor(size, name);
      case FIXED -> new PinnedExecutor(size, CORES, name);
      case OWN -> new DedicatedExecutor(size, name);
    };
  }

  /** Runs a job for some rows, side by side, and returns when all have finished. */
  public abstract void run(int[] rows, IntConsumer job);

  /** As {@link #run}, for the steps by whose time the executor may choose its threads. */
  public void step(int[] rows, IntConsumer job) {
    run(rows, job);
  }

  /** Starts the steps of some rows, and returns at once. */
  public abstract void start(int[] rows, IntConsumer job);

  /** Calls one idle instance on a thread that suits it, and returns or throws what that does. */
  public abstract <T> T call(int row, Supplier<T> work);

  final Thread newThread(Runnable task) {
    Thread thread = new InstanceThread(task, name + "-worker");
    thread.setDaemon(true);
    return thread;
  }

  /** Runs work on a thread that counts as busy meanwhile. */
  final <T> T whileBusy(Supplier<T> work) {
    busy.add(Thread.currentThread());
    try {
      return work.get();
    } finally {
      busy.remove(Thread.currentThread());
    }
  }

  final void runWhileBusy(Runnable work) {
    whileBusy(
        () -> {
          work.run();
          return null;
        });
  }

  /** Waits through interrupts, which an environment that ran on this thread may still send. */
  final void await(CountDownLatch done) {
    while (done.getCount() > 0 && !aborted) {
      try {
        done.await();
      } catch (InterruptedException e) {
        // The loop decides.
      }
    }
  }

  public final List<Thread> busyThreads() {
    return List.copyOf(busy);
  }

  /** Interrupts the jobs that are under way. Those that have not begun must look for this. */
  public final void abort() {
    aborted = true;
    busy.forEach(Thread::interrupt);
  }

  public final boolean isAborted() {
    return aborted;
  }

  /** Aborts, and gives the jobs that are under way a moment to end. {@link #call} still works. */
  public final void drain() {
    abort();
    long deadline = System.nanoTime() + GRACE_NANOS;
    while (!busy.isEmpty() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(GRACE_NANOS / 500);
    }
  }

  /** Ends the threads. */
  @Override
  public abstract void close();
}
