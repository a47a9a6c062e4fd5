package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Patience;
import eu.iv4xr.rl.runtime.isolation.InstanceThread;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * The threads that step one batch. {@link Pace} says how many a round starts with, and a watchdog
 * adds more whenever instances are left waiting behind ones that block. A job must not throw.
 */
final class Crew implements AutoCloseable {
  private static final int MOST_THREADS = 1024;

  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long TICK_NANOS = 2_000_000;
  private static final int IDLE_TICKS = 50;

  private static final long CLOSE_NANOS = 500_000_000;

  private final int size;
  private final String name;
  private final Pace pace;
  private final Patience patience = Patience.forMemory();
  private final Queue<Round> rounds = new ConcurrentLinkedQueue<>();
  private final Set<Thread> busy = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean watching = new AtomicBoolean();
  private final ThreadPoolExecutor pool;
  private volatile Errand errand;
  private Round deferred;
  private volatile boolean active;
  private volatile boolean aborted;

  Crew(int size, String name) {
    this.size = size;
    this.name = name;
    pace = new Pace(Math.min(size, CORES), Math.min(size, MOST_THREADS));
    pool =
        new ThreadPoolExecutor(
            0, MOST_THREADS + 1, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), this::newThread);
  }

  private Thread newThread(Runnable task) {
    Thread thread = new InstanceThread(task, name + "-worker");
    thread.setDaemon(true);
    return thread;
  }

  /** Runs a step to its end, with the calling thread taking part. */
  void run(int count, IntConsumer job) {
    if (size == 1) {
      alone(count, job);
    } else {
      finish(new Round(count, job, pace.width(), pace.chunk(), pace));
    }
  }

  /** As {@link #run}, for work whose cost says nothing about a step's. */
  void runUnmeasured(int count, IntConsumer job) {
    if (size == 1) {
      alone(count, job);
    } else {
      finish(new Round(count, job, pace.width(), 1, null));
    }
  }

  private static void alone(int count, IntConsumer job) {
    if (count > 0) {
      job.accept(0);
    }
  }

  /** Starts a step on other threads, or leaves a slight one to {@link #catchUp}. */
  void start(int count, IntConsumer job) {
    Round round = new Round(count, job, pace.width(), pace.chunk(), pace);
    if (count > 0 && pace.isSlight(count)) {
      deferred = round;
    } else if (count > 0) {
      watch(round);
      recruit(round);
    }
  }

  /**
   * Runs the step that {@link #start} left, on the session's thread, once that has replied.
   *
   * @param relief as for an {@link Errand}, should the step block after all
   * @return false if another thread has taken over
   */
  boolean catchUp(Consumer<BooleanSupplier> relief) {
    Round round = deferred;
    if (round == null) {
      return true;
    }
    deferred = null;
    Errand own = new Errand(relief);
    errand = own;
    watch(round);
    help(round, round.enlist());
    if (round.isDone()) {
      rounds.remove(round);
    }
    Thread.interrupted();
    return own.claimSession();
  }

  private void finish(Round round) {
    watch(round);
    work(round, round.enlist());
    if (!round.isDone() && !patience.await(round::isDone)) {
      round.awaitDone(this::isAborted);
    }
    rounds.remove(round);
  }

  /** Each thread calls in two more, so a wide round starts in logarithmic time. */
  private void work(Round round, int seat) {
    if (seat == 0) {
      round.startClock();
    }
    recruit(round);
    recruit(round);
    round.work(seat);
  }

  private void recruit(Round round) {
    int seat = round.enlist();
    if (seat >= 0 && !execute(() -> help(round, seat))) {
      round.dismiss();
    }
  }

  private void help(Round round, int seat) {
    busy.add(Thread.currentThread());
    try {
      work(round, seat);
    } finally {
      busy.remove(Thread.currentThread());
    }
  }

  private boolean execute(Runnable task) {
    try {
      pool.execute(task);
      return true;
    } catch (RejectedExecutionException | OutOfMemoryError noThreadToBeHad) {
      return false;
    }
  }

  private void watch(Round round) {
    rounds.add(round);
    active = true;
    if (!watching.get() && watching.compareAndSet(false, true) && !execute(this::patrol)) {
      watching.set(false);
    }
  }

  private void patrol() {
    do {
      for (int idle = 0; idle < IDLE_TICKS && !pool.isShutdown(); idle++) {
        LockSupport.parkNanos(TICK_NANOS);
        rounds.removeIf(Round::isDone);
        if (active || !rounds.isEmpty()) {
          active = false;
          idle = 0;
        }
        Optional.ofNullable(errand).ifPresent(Errand::lookIn);
        for (Round round : rounds) {
          if (round.widenIfStalled()) {
            recruit(round);
          }
        }
      }
      watching.set(false);
    } while (!pool.isShutdown() && !rounds.isEmpty() && watching.compareAndSet(false, true));
  }

  List<Thread> busyThreads() {
    return List.copyOf(busy);
  }

  void abort() {
    aborted = true;
    pool.shutdownNow();
    busy.forEach(Thread::interrupt);
    // The watchdog has stopped, and somebody must clean up even if the errand never ends.
    Optional.ofNullable(errand).ifPresent(Errand::relieve);
  }

  boolean isAborted() {
    return aborted;
  }

  /** Interrupts steps that are under way, and gives them a moment to end. */
  @Override
  public void close() {
    abort();
    try {
      long deadline = System.nanoTime() + CLOSE_NANOS;
      for (Thread thread : busy) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
