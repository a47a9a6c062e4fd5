package eu.iv4xr.rl.runtime.stepping;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Keeps each instance on one thread, from its constructor to its {@code close}. */
sealed class PinnedExecutor extends StepExecutor permits DedicatedExecutor {
  private final int size;
  private final Worker[] workers;

  PinnedExecutor(int size, int mostThreads, String name) {
    super(name);
    this.size = size;
    workers = new Worker[Math.min(size, mostThreads)];
    Arrays.setAll(workers, i -> new Worker(this::newThread, workers.length <= CORES));
  }

  /** Neighbouring rows share a thread, so that two threads seldom write one cache line. */
  private int workerOf(int row) {
    return (int) ((long) row * workers.length / size);
  }

  @Override
  public void run(int[] rows, IntConsumer job) {
    await(dispatch(rows, job));
  }

  @Override
  public void start(int[] rows, IntConsumer job) {
    dispatch(rows, job);
  }

  /** Each run of rows that share a thread is one task. The latch counts rows. */
  private CountDownLatch dispatch(int[] rows, IntConsumer job) {
    CountDownLatch done = new CountDownLatch(rows.length);
    for (int from = 0, to = 0; from < rows.length; from = to) {
      int worker = workerOf(rows[from]);
      while (to < rows.length && workerOf(rows[to]) == worker) {
        to++;
      }
      int[] own = Arrays.copyOfRange(rows, from, to);
      Runnable task =
          () -> {
            for (int row : own) {
              job.accept(row);
              done.countDown();
            }
          };
      execute(task, own[0]);
    }
    return done;
  }

  final void execute(Runnable task, int row) {
    workers[workerOf(row)].execute(() -> runWhileBusy(task));
  }

  @Override
  public <T> T call(int row, Supplier<T> work) {
    int worker = workerOf(row);
    if (isAborted()
        && busyThreads().stream().anyMatch(busy -> busy.equals(workers[worker].thread()))) {
      // Its thread is stuck in a step, and the instance must still be closed.
      return work.get();
    }
    CompletableFuture<Supplier<T>> outcome = new CompletableFuture<>();
    // The outcome is told once the worker is no longer busy, or the next call would find it stuck.
    workers[worker].execute(() -> outcome.complete(whileBusy(() -> attempt(work))));
    return outcome.join().get();
  }

  /** Something that returns or throws, on another thread, what the work did on this one. */
  private static <T> Supplier<T> attempt(Supplier<T> work) {
    try {
      T result = work.get();
      return () -> result;
    } catch (Throwable e) {
      return () -> {
        throw Reflection.rethrow(e);
      };
    }
  }

  @Override
  public void close() {
    for (Worker worker : workers) {
      worker.close();
    }
  }
}
