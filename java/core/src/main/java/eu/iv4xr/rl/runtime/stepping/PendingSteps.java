package eu.iv4xr.rl.runtime.stepping;

import eu.iv4xr.rl.connector.encoding.Refusal;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * The rows of a batch that were sent an action and have not been received. Any thread may {@link
 * #finish} a row; the rest is for the session's thread.
 */
public final class PendingSteps {
  private final boolean[] pending;
  private int size;
  private int finished;

  /** In the order in which they finished. The monitor guards this and the next two. */
  private final int[] order;

  private int finishes;
  private int awaited;

  public PendingSteps(int rows) {
    pending = new boolean[rows];
    order = new int[rows];
  }

  public int size() {
    return size;
  }

  public boolean contains(int row) {
    return pending[row];
  }

  public void add(int[] sent) {
    for (int row : sent) {
      pending[row] = true;
    }
    size += sent.length;
  }

  public synchronized void finish(int row) {
    order[finishes++] = row;
    if (finishes == awaited) {
      notifyAll();
    }
  }

  /** How many had finished when {@link #await} last returned, less those taken. */
  public int finished() {
    return finished;
  }

  /** Waits until at least so many have finished, and says how many have. */
  public synchronized int await(int least) {
    if (least < 0 || least > size) {
      throw new Refusal("cannot wait for " + least + " instances when " + size + " are stepping");
    }
    awaited = least;
    try {
      while (finishes < least) {
        wait();
      }
    } catch (InterruptedException e) {
      throw new Refusal("the session is ending");
    } finally {
      awaited = 0;
    }
    finished = finishes;
    return finished;
  }

  /** Removes those of the first {@code count} finished rows that match, and returns them sorted. */
  public synchronized int[] take(int count, IntPredicate matches) {
    int[] rows = new int[count];
    int taken = 0;
    for (int i = 0; i < count; i++) {
      int row = order[i];
      if (matches.test(row)) {
        pending[row] = false;
        rows[taken++] = row;
      } else {
        order[i - taken] = row;
      }
    }
    System.arraycopy(order, count, order, count - taken, finishes - count);
    finishes -= taken;
    finished -= taken;
    size -= taken;
    Arrays.sort(rows, 0, taken);
    return Arrays.copyOf(rows, taken);
  }
}
