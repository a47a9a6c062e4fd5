package eu.iv4xr.rl.runtime;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/**
 * One pass over some instances, shared out among threads. Each thread starts on a stripe of its
 * own, so that an instance tends to stay in one core's cache, and then helps with the others.
 */
final class Round {
  /** Ints to a cache line: each stripe's cursor has a line to itself. */
  private static final int SPACING = 16;

  private static final int MOST_STRIPES = Runtime.getRuntime().availableProcessors();

  private final int count;
  private final IntConsumer job;
  private final int chunk;
  private final int stripes;
  private final Pace pace;
  private final AtomicIntegerArray cursors;
  private final AtomicInteger seats = new AtomicInteger();
  private final Queue<Claim> claims = new ConcurrentLinkedQueue<>();
  private final Queue<Integer> rescued = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unfinished;
  private final CountDownLatch done;
  private volatile long started;
  private volatile int width;
  private volatile boolean stalled;
  private long waitingAtLastLook = -1;

  /**
   * @param chunk how many items a thread claims at a time
   * @param pace told how long the round took; may be null
   */
  Round(int count, IntConsumer job, int width, int chunk, Pace pace) {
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
    if (seats.get() >= width || unclaimed() == 0) {
      return -1;
    }
    int seat = seats.getAndIncrement();
    if (seat >= width) {
      dismiss();
      return -1;
    }
    return seat;
  }

  /** The wait for a first thread says nothing about the work. */
  void startClock() {
    started = System.nanoTime();
  }

  /** Gives back a seat. */
  void dismiss() {
    seats.decrementAndGet();
  }

  void work(int seat) {
    int finished = 0;
    for (int i = 0; i < stripes; i++) {
      int stripe = (Math.max(seat, 0) + i) % stripes;
      int end = end(stripe);
      while (cursors.get(stripe * SPACING) < end) {
        int size = stalled ? 1 : chunk;
        int from = cursors.getAndAdd(stripe * SPACING, size);
        finished += from < end ? run(from, Math.min(from + size, end)) : 0;
      }
    }
    for (Integer item = rescued.poll(); item != null; item = rescued.poll()) {
      finished += run(item, item + 1);
    }
    // The seat is free again, should items be rescued from a thread that is stuck.
    dismiss();
    if (finished > 0 && unfinished.addAndGet(-finished) == 0) {
      if (pace != null) {
        pace.record(count, System.nanoTime() - started, stalled);
      }
      done.countDown();
    }
  }

  private int run(int from, int to) {
    if (to - from == 1) {
      job.accept(from);
      return 1;
    }
    Claim claim = new Claim(from, to);
    claims.add(claim);
    return claim.run(job);
  }

  private long unclaimed() {
    long unclaimed = rescued.isEmpty() ? 0 : 1;
    for (int stripe = 0; stripe < stripes; stripe++) {
      unclaimed += Math.max(0, end(stripe) - cursors.get(stripe * SPACING));
    }
    return unclaimed;
  }

  /**
   * For the watchdog: if items wait and none was started since its last look, frees them from the
   * threads that hold them and lifts the width.
   */
  boolean widenIfStalled() {
    claims.removeIf(claim -> claim.waiting() == 0);
    long waiting = unclaimed() + claims.stream().mapToLong(Claim::waiting).sum();
    boolean stuck = waiting > 0 && waiting == waitingAtLastLook;
    waitingAtLastLook = waiting;
    if (stuck) {
      stalled = true;
      width = count;
      claims.forEach(claim -> claim.surrender(rescued::add));
    }
    return stuck;
  }

  boolean isDone() {
    return done.getCount() == 0;
  }

  /** Waits through interrupts, which an environment that ran on this thread may still send. */
  void awaitDone(BooleanSupplier aborted) {
    while (!isDone() && !aborted.getAsBoolean()) {
      try {
        done.await();
      } catch (InterruptedException e) {
        // The loop decides.
      }
    }
  }
}
