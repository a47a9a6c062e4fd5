package eu.iv4xr.rl.runtime.stepping;

import eu.iv4xr.rl.connector.Patience;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Runs instances on whichever thread is free, the caller's included. */
final class PooledExecutor extends StepExecutor {
  private static final long IDLE_SECONDS = 10;

  /** One for each core. */
  private final Worker[] workers;

  /** For instances that wait. */
  private final ExecutorService overflow;

  private final AdaptiveLoops loops;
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
    loops = new AdaptiveLoops(this, size, CORES, CORES, this::addThread);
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
      ParallelLoop loop = loops.begin(rows, job, timed, 1);
      runWhileBusy(() -> loop.work(0));
      if (!loop.isDone() && !patience.await(loop::isDone)) {
        await(loop.done);
      }
    }
  }

  @Override
  public void start(int[] rows, IntConsumer job) {
    if (rows.length > 0) {
      loops.begin(rows, job, true, 0);
    }
  }

  private void addThread(ParallelLoop loop, int number) {
    Runnable task = () -> runWhileBusy(() -> loop.work(number));
    if (number < workers.length && workers[number].isIdle()) {
      workers[number].execute(task);
    } else {
      overflow.execute(task);
    }
  }

  @Override
  public <T> T call(int row, Supplier<T> work) {
    return work.get();
  }

  @Override
  public void close() {
    loops.close();
    overflow.shutdownNow();
    Arrays.stream(workers).forEach(Worker::close);
  }
}
