package eu.iv4xr.rl.runtime.stepping;

import eu.iv4xr.rl.connector.Patience;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Runs instances on whichever thread is free, the caller's included. */
final class PooledExecutor extends StepExecutor {
  private static final long STALL_MILLIS = 2;
  private static final long IDLE_SECONDS = 10;

  /** One for each core. */
  private final Worker[] workers;

  /** For instances that wait. */
  private final ExecutorService overflow;

  private final ScheduledExecutorService timer;
  private final ThreadCountTuner tuner;
  private final StallDetector stalls;
  private final Patience patience = Patience.forMemory();

  PooledExecutor(int size, String name) {
    super(name);
    workers = new Worker[Math.min(size, CORES)];
    Arrays.setAll(workers, i -> new Worker(this::newThread, true));
    overflow =
        new ThreadPoolExecutor(
            0,
            MOST_THREADS,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            this::newThread);
    timer = Executors.newSingleThreadScheduledExecutor(this::newThread);
    tuner = new ThreadCountTuner(Math.min(size, CORES), Math.min(size, MOST_THREADS));
    stalls =
        new StallDetector(
            this::afterStall,
            (loop, more) -> addThreads(loop, workers.length, workers.length + more));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The look does not throw.
  private void afterStall(Runnable look) {
    timer.schedule(look, STALL_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void run(int[] rows, IntConsumer job) {
    runWithCaller(rows, job, false);
  }

  @Override
  public void step(int[] rows, IntConsumer job) {
    runWithCaller(rows, job, true);
  }

  private void runWithCaller(int[] rows, IntConsumer job, boolean timed) {
    if (rows.length == 1) {
      job.accept(rows[0]);
    } else if (rows.length > 1) {
      ParallelLoop loop = begin(rows, job, timed, 1);
      loop.work(0);
      if (!loop.isDone() && !patience.await(loop::isDone)) {
        await(loop.done);
      }
    }
  }

  @Override
  public void start(int[] rows, IntConsumer job) {
    if (rows.length > 0) {
      begin(rows, job, true, 0);
    }
  }

  /**
   * @param callers 1 if the calling thread will take part, and else 0
   */
  private ParallelLoop begin(int[] rows, IntConsumer job, boolean timed, int callers) {
    int width = Math.min(rows.length, tuner.width());
    LongConsumer record = timed ? nanos -> tuner.record(rows.length, nanos) : nanos -> {};
    ParallelLoop loop = new ParallelLoop(rows, job, Math.min(width, CORES), record);
    stalls.watch(loop);
    addThreads(loop, callers, width);
    return loop;
  }

  /** Calls in the threads numbered from {@code first} up to {@code end}, while rows wait. */
  private void addThreads(ParallelLoop loop, int first, int end) {
    try {
      for (int thread = first; thread < end && loop.unclaimed() > 0; thread++) {
        int number = thread;
        Runnable task = () -> runWhileBusy(() -> loop.work(number));
        if (thread < workers.length && workers[thread].isIdle()) {
          workers[thread].execute(task);
        } else {
          overflow.execute(task);
        }
      }
    } catch (RejectedExecutionException | OutOfMemoryError noThreadToBeHad) {
      // The threads that the loop has go on, and the stall detector asks again.
    }
  }

  @Override
  public <T> T call(int row, Supplier<T> work) {
    return work.get();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    overflow.shutdownNow();
    Arrays.stream(workers).forEach(Worker::close);
  }
}
