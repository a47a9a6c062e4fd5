package eu.iv4xr.rl.runtime;

import java.util.Arrays;

/**
 * Chooses how many threads step a batch: one, one for each core, or one for each instance. It times
 * its steps, now and then tries a neighbouring choice, and keeps whichever is faster.
 */
final class Pace {
  /** Waking a thread costs about this much, so less work than this is never handed out. */
  private static final long HANDOVER_NANOS = 30_000;

  /** Work claimed at a time: enough to make the claim's own cost vanish. */
  private static final double CHUNK_NANOS = 5_000;

  private static final int WINDOW = 3;
  private static final int LONGEST_PAUSE = 512;
  private static final double WORTHWHILE = 0.9;
  private static final double PEAK_DECAY = 0.95;

  private final int[] widths;
  private final double[] window = new double[WINDOW];
  private int samples;
  private int settled;
  private int current;
  private double settledCost;
  private int pause = 1;
  private int windowsToTrial = 1;
  private boolean tryWider;

  /** The thread time of one instance's step, quick to rise and slow to fall. */
  private double peakNanos = CHUNK_NANOS;

  Pace(int cores, int most) {
    widths =
        most == 1
            ? new int[] {1}
            : cores == 1 || cores == most ? new int[] {1, most} : new int[] {1, cores, most};
    settled = cores == 1 ? 0 : 1;
    current = settled;
  }

  synchronized int width() {
    return widths[current];
  }

  /** Whether so many steps take less time than handing them to another thread. */
  synchronized boolean isSlight(int count) {
    return count * peakNanos < HANDOVER_NANOS;
  }

  synchronized int chunk() {
    return (int) Math.max(1, CHUNK_NANOS / peakNanos);
  }

  /**
   * @param stalled whether instances had to wait behind ones that blocked
   */
  synchronized void record(int count, long nanos, boolean stalled) {
    double cost = (double) nanos / count;
    peakNanos =
        Math.max(Math.max(1, cost * Math.min(count, widths[current])), peakNanos * PEAK_DECAY);
    if (stalled) {
      settle(widths.length - 1, settled != widths.length - 1);
      return;
    }
    window[samples++] = cost;
    if (samples == WINDOW) {
      Arrays.sort(window);
      judge(window[WINDOW / 2], count);
      samples = 0;
    }
  }

  private void judge(double cost, int count) {
    if (current != settled) {
      boolean won =
          current > settled ? cost < settledCost * WORTHWHILE : cost * WORTHWHILE < settledCost;
      settle(won ? current : settled, won);
      return;
    }
    boolean changed = cost > 3 * settledCost || 3 * cost < settledCost;
    settledCost = cost;
    if (changed || --windowsToTrial <= 0) {
      double handedOut = settled == 0 ? cost * count : cost * widths[settled];
      boolean canWiden = settled + 1 < widths.length && handedOut > HANDOVER_NANOS;
      tryWider = canWiden && (!tryWider || settled == 0);
      current = tryWider ? settled + 1 : Math.max(settled - 1, 0);
      windowsToTrial = pause;
    }
  }

  private void settle(int choice, boolean news) {
    settled = choice;
    current = choice;
    samples = 0;
    pause = news ? 1 : Math.min(2 * pause, LONGEST_PAUSE);
    windowsToTrial = pause;
  }
}
