package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Refusal;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntPredicate;

/** The rows of a batch that were sent an action and have not been received. */
final class Flight {
  private final BitSet rows = new BitSet();
  private final BlockingQueue<Integer> landing = new LinkedBlockingQueue<>();

  /** In the order in which they finished. Only the session's thread touches this. */
  private final Deque<Integer> landed = new ArrayDeque<>();

  private int size;

  int size() {
    return size;
  }

  boolean contains(int row) {
    return rows.get(row);
  }

  void depart(int[] sent) {
    Arrays.stream(sent).forEach(rows::set);
    size += sent.length;
  }

  /** Called by the thread that stepped the row. */
  void land(int row) {
    landing.add(row);
  }

  /** How many had finished when {@link #await} last returned, less those taken. */
  int finished() {
    return landed.size();
  }

  /** Waits until at least so many have finished, and says how many have. */
  int await(int least) {
    if (least < 0 || least > size) {
      throw new Refusal("cannot wait for " + least + " instances when " + size + " are stepping");
    }
    try {
      for (landing.drainTo(landed); landed.size() < least; landing.drainTo(landed)) {
        landed.add(landing.take());
      }
    } catch (InterruptedException e) {
      throw new Refusal("the session is ending");
    }
    return landed.size();
  }

  /** Removes those of the first {@code count} finished rows that match, and returns them sorted. */
  int[] take(int count, IntPredicate matches) {
    int[] first = new int[count];
    Arrays.setAll(first, i -> landed.remove());
    int taken = count;
    for (int i = count - 1; i >= 0; i--) {
      int row = first[i];
      if (matches.test(row)) {
        rows.clear(row);
        first[--taken] = row;
      } else {
        landed.push(row);
      }
    }
    size -= count - taken;
    Arrays.sort(first, taken, count);
    return Arrays.copyOfRange(first, taken, count);
  }
}
