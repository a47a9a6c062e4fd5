package eu.iv4xr.rl.runtime.stepping;

import eu.iv4xr.rl.connector.Patience;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One thread, made on first use, that runs tasks in order. */
final class Worker {
  private final BlockingQueue<Runnable> tasks;
  private final ThreadPoolExecutor executor;
  private volatile boolean running;
  private volatile Thread thread;

  /**
   * @param lingers whether it polls for a while before it sleeps, as waking it can take longer than
   *     a batch of steps. That pays only while there is a core for each such worker
   */
  Worker(ThreadFactory threads, boolean lingers) {
    tasks = lingers ? new LingeringQueue() : new LinkedBlockingQueue<>();
    executor =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            tasks,
            task -> thread = threads.newThread(task),
            new ThreadPoolExecutor.DiscardPolicy()) {
          @Override
          protected void beforeExecute(Thread own, Runnable task) {
            running = true;
          }

          @Override
          protected void afterExecute(Runnable task, Throwable thrown) {
            running = false;
          }
        };
  }

  /** After {@link #close} it drops the task. */
  void execute(Runnable task) {
    executor.execute(task);
  }

  /** A guess, which may be out of date at once. */
  boolean isIdle() {
    return !running && tasks.isEmpty();
  }

  Thread thread() {
    return thread;
  }

  void close() {
    executor.shutdownNow();
  }

  @SuppressWarnings("serial")
  private static final class LingeringQueue extends LinkedBlockingQueue<Runnable> {
    private final Patience patience = Patience.forMemory();

    @Override
    public Runnable take() throws InterruptedException {
      boolean inTime = patience.await(() -> !isEmpty());
      Runnable task = super.take();
      if (!inTime) {
        patience.woken();
      }
      return task;
    }
  }
}
