package eu.iv4xr.rl.runtime.isolation;

import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;

/** A pool whose threads work for one instance. Like the common pool, it cannot be shut down. */
final class InstancePool extends ForkJoinPool {
  private static final int IDLE_SECONDS = 2;
  private static final int MOST_SPARE_THREADS = 256;

  InstancePool(InstanceScope scope) {
    super(
        getCommonPoolParallelism(),
        pool -> new Worker(pool, scope),
        null,
        false,
        0,
        getCommonPoolParallelism() + MOST_SPARE_THREADS,
        1,
        null,
        IDLE_SECONDS,
        TimeUnit.SECONDS);
  }

  @Override
  public void shutdown() {}

  @Override
  public List<Runnable> shutdownNow() {
    return List.of();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    awaitQuiescence(timeout, unit);
    return false;
  }

  private static final class Worker extends ForkJoinWorkerThread {
    private final InstanceScope scope;

    Worker(ForkJoinPool pool, InstanceScope scope) {
      super(pool);
      this.scope = scope;
    }

    @Override
    protected void onStart() {
      scope.enter();
    }
  }
}
