package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Refusal;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * One pass over some instances, shared out among threads. Each thread starts on a stripe of its
 * own, so that an instance tends to stay in one core's cache, and then helps with the others.
 */
final class Round {
  /** Ints to a cache line: each stripe's cursor has a line to itself. */
  private static final int SPACING = 16;

  private static final int MOST_STRIPES = Runtime.getRuntime().availableProcessors();

  private final long started = System.nanoTime();
  private final int count;
  private final Crew.Job job;
  private final int chunk;
  private final int stripes;
  private final Pace pace;
  private final AtomicIntegerArray cursors;
  private final AtomicInteger seats = new AtomicInteger();
  private final AtomicInteger unfinished;
  private final CountDownLatch done;
  private volatile int width;
  private volatile boolean stalled;
  private long unclaimedAtLastLook = -1;

  /**
   * @param chunk how many items a thread claims at a time
   * @param pace told how long the round took; may be null
   */
  Round(int count, Crew.Job job, int width, int chunk, Pace pace) {
    this.count = count;
    this.job = job;
    this.width = Math.min(width, count);
    this.chunk = chunk;
    this.pace = pace;
    stripes = Math.max(1, Math.min(this.width, MOST_STRIPES));
    cursors = new AtomicIntegerArray(stripes * SPACING);
    for (int stripe = 1; stripe < stripes; stripe++) {
      cursors.setPlain(stripe * SPACING, end(stripe - 1));
    }
    unfinished = new AtomicInteger(count);
    done = new CountDownLatch(count == 0 ? 0 : 1);
  }

  private int end(int stripe) {
    return (int) ((stripe + 1L) * count / stripes);
  }

  /** A number for one more thread, or -1 if the round has no use for one. */
  int enlist() {
    return seats.get() < width && unclaimed() > 0 && seats.incrementAndGet() <= width
        ? seats.get() - 1
        : -1;
  }

  /** Gives back a seat for which no thread was to be had. */
  void dismiss() {
    seats.decrementAndGet();
  }

  void work(int seat) {
    int finished = 0;
    for (int i = 0; i < stripes; i++) {
      int stripe = (Math.max(seat, 0) + i) % stripes;
      int end = end(stripe);
      int from;
      while ((from = cursors.getAndAdd(stripe * SPACING, chunk)) < end) {
        int to = Math.min(from + chunk, end);
        job.run(from, to);
        finished += to - from;
      }
    }
    if (finished > 0 && unfinished.addAndGet(-finished) == 0) {
      if (pace != null) {
        pace.record(count, System.nanoTime() - started, stalled);
      }
      done.countDown();
    }
  }

  private long unclaimed() {
    long unclaimed = 0;
    for (int stripe = 0; stripe < stripes; stripe++) {
      unclaimed += Math.max(0, end(stripe) - cursors.get(stripe * SPACING));
    }
    return unclaimed;
  }

  /** For the watchdog: lifts the width if items wait and none was claimed since its last look. */
  boolean widenIfStalled() {
    long unclaimed = unclaimed();
    boolean stuck = unclaimed > 0 && unclaimed == unclaimedAtLastLook;
    unclaimedAtLastLook = unclaimed;
    if (stuck) {
      stalled = true;
      width = Math.min(count, Crew.MOST_THREADS);
    }
    return stuck;
  }

  boolean isDone() {
    return done.getCount() == 0;
  }

  void awaitDone() {
    // The session's end interrupts this thread, but so may an environment that ran on it.
    Thread.interrupted();
    try {
      done.await();
    } catch (InterruptedException e) {
      throw new Refusal("the session is ending");
    }
  }
}
