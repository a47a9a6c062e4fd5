package eu.iv4xr.rl.runtime.stepping;

import java.util.function.IntConsumer;

/** Gives each instance a thread of its own, and wakes only as many of them at once as pays. */
final class DedicatedExecutor extends PinnedExecutor {
  private final AdaptiveLoops loops;

  DedicatedExecutor(int size, String name) {
    super(size, MOST_THREADS, name);
    // With two for each core, one runs while the other is being woken.
    loops =
        new AdaptiveLoops(this, size, 2 * CORES, 1, (loop, number) -> loop.relay(this::execute));
  }

  @Override
  public void run(int[] rows, IntConsumer job) {
    if (rows.length > 0) {
      await(loops.begin(rows, job, false, 0).done);
    }
  }

  @Override
  public void step(int[] rows, IntConsumer job) {
    if (rows.length > 0) {
      await(loops.begin(rows, job, true, 0).done);
    }
  }

  @Override
  public void start(int[] rows, IntConsumer job) {
    if (rows.length > 0) {
      loops.begin(rows, job, true, 0);
    }
  }

  @Override
  public void close() {
    loops.close();
    super.close();
  }
}
