package eu.iv4xr.rl.runtime.stepping;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;

/**
 * Runs a job once for each of some rows, on any number of threads. A thread claims one row at a
 * time, so a row that blocks holds up only itself. Each thread begins with a stripe of its own,
 * which keeps an instance in one core's cache, and then helps with the others.
 */
final class ParallelLoop {
  /** Ints to two cache lines, which processors fetch in pairs. Each cursor has that to itself. */
  private static final int SPACING = 32;

  /** Opens once every job has returned. What the jobs wrote is then visible. */
  final CountDownLatch done = new CountDownLatch(1);

  private final int[] rows;
  private final IntConsumer job;
  private final int stripes;
  private final LongConsumer timed;
  private final AtomicIntegerArray cursors;
  private final AtomicInteger unfinished;
  private final long started = System.nanoTime();

  /**
   * @param rows at least one
   * @param timed is told how many nanoseconds the loop took
   */
  ParallelLoop(int[] rows, IntConsumer job, int stripes, LongConsumer timed) {
    this.rows = rows;
    this.job = job;
    this.stripes = stripes;
    this.timed = timed;
    cursors = new AtomicIntegerArray((stripes - 1) * SPACING + 1);
    for (int stripe = 1; stripe < stripes; stripe++) {
      cursors.setPlain(stripe * SPACING, end(stripe - 1));
    }
    unfinished = new AtomicInteger(rows.length);
  }

  private int end(int stripe) {
    return (int) ((stripe + 1L) * rows.length / stripes);
  }

  /** Runs rows until all are claimed. Threads should have different numbers. */
  void work(int thread) {
    int finished = 0;
    for (int i = 0; i < stripes; i++) {
      int stripe = (thread + i) % stripes;
      int end = end(stripe);
      for (int next; (next = cursors.getAndIncrement(stripe * SPACING)) < end; finished++) {
        job.accept(rows[next]);
      }
    }
    finish(finished);
  }

  /**
   * As {@link #work}, but each row runs on a thread of its own, which then hands on to the next.
   * This returns at once, and needs a loop of one stripe.
   */
  void relay(ObjIntConsumer<Runnable> onThreadOfRow) {
    int next = cursors.getAndIncrement(0);
    if (next < rows.length) {
      Runnable leg =
          () -> {
            job.accept(rows[next]);
            relay(onThreadOfRow);
            finish(1);
          };
      onThreadOfRow.accept(leg, rows[next]);
    }
  }

  private void finish(int count) {
    if (count > 0 && unfinished.addAndGet(-count) == 0) {
      timed.accept(System.nanoTime() - started);
      done.countDown();
    }
  }

  /** How many rows no thread has begun. */
  int unclaimed() {
    int unclaimed = 0;
    for (int stripe = 0; stripe < stripes; stripe++) {
      unclaimed += Math.max(0, end(stripe) - cursors.get(stripe * SPACING));
    }
    return unclaimed;
  }

  boolean isDone() {
    return done.getCount() == 0;
  }
}
