package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Refusal;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * The rows of a batch that were sent an action and have not been received. Any thread may {@link
 * #land} a row; the rest is for the session's thread.
 */
final class Flight {
  private final boolean[] away;
  private int size;
  private int finished;

  /** In the order in which they finished. The monitor guards this and the next two. */
  private final int[] landed;

  private int landings;
  private int awaited;

  Flight(int rows) {
    away = new boolean[rows];
    landed = new int[rows];
  }

  int size() {
    return size;
  }

  boolean contains(int row) {
    return away[row];
  }

  void depart(int[] sent) {
    for (int row : sent) {
      away[row] = true;
    }
    size += sent.length;
  }

  synchronized void land(int row) {
    landed[landings++] = row;
    if (landings == awaited) {
      notifyAll();
    }
  }

  /** How many had finished when {@link #await} last returned, less those taken. */
  int finished() {
    return finished;
  }

  /** Waits until at least so many have finished, and says how many have. */
  synchronized int await(int least) {
    if (least < 0 || least > size) {
      throw new Refusal("cannot wait for " + least + " instances when " + size + " are stepping");
    }
    awaited = least;
    try {
      while (landings < least) {
        wait();
      }
    } catch (InterruptedException e) {
      throw new Refusal("the session is ending");
    } finally {
      awaited = 0;
    }
    finished = landings;
    return finished;
  }

  /** Removes those of the first {@code count} finished rows that match, and returns them sorted. */
  synchronized int[] take(int count, IntPredicate matches) {
    int[] rows = new int[count];
    int taken = 0;
    for (int i = 0; i < count; i++) {
      int row = landed[i];
      if (matches.test(row)) {
        away[row] = false;
        rows[taken++] = row;
      } else {
        landed[i - taken] = row;
      }
    }
    System.arraycopy(landed, count, landed, count - taken, landings - count);
    landings -= taken;
    finished -= taken;
    size -= taken;
    Arrays.sort(rows, 0, taken);
    return Arrays.copyOf(rows, taken);
  }
}
