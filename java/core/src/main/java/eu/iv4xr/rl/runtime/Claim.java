package eu.iv4xr.rl.runtime;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * A run of items that one thread has taken. An atomic operation for each item would cost as much as
 * a cheap step, so the owner uses none, and a thread that takes the rest away pays for both.
 */
final class Claim {
  private final Thread owner = Thread.currentThread();
  private final AtomicInteger next;
  private final int claimedEnd;
  private int end;
  private volatile boolean contested;

  Claim(int from, int to) {
    next = new AtomicInteger(from);
    claimedEnd = to;
    end = to;
  }

  /** Runs the items that are not taken away, and says how many those were. */
  int run(IntConsumer job) {
    int from = next.getPlain();
    for (int item = from; item < claimedEnd; item++) {
      next.setOpaque(item + 1);
      if (contested && item >= end()) {
        return item - from;
      }
      job.accept(item);
    }
    return claimedEnd - from;
  }

  private synchronized int end() {
    return end;
  }

  /** Roughly how many items have not been started. */
  synchronized int waiting() {
    return Math.max(0, end - next.get());
  }

  /** Takes the items that have not been started. */
  synchronized void surrender(IntConsumer taker) {
    contested = true;
    // The JVM must stop a thread to walk its stack, which is the fence that the owner leaves out:
    // after it, either we see the owner's latest item, or the owner will see `contested`.
    StackTraceElement[] unused = owner.getStackTrace();
    int from = Math.min(next.get(), end);
    IntStream.range(from, end).forEach(taker);
    end = from;
  }
}
