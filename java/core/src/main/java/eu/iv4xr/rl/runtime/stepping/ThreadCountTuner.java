package eu.iv4xr.rl.runtime.stepping;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Chooses how many threads step a batch: one, one for each core, or one for each instance. It times
 * its steps, now and then tries a neighbouring choice, and keeps whichever is faster.
 */
final class ThreadCountTuner {
  /** Waking a thread costs about this much, so less work than this is never handed out. */
  private static final long HANDOVER_NANOS = 30_000;

  private static final int WINDOW = 3;
  private static final int LONGEST_PAUSE = 512;
  private static final double WORTHWHILE = 0.9;

  /** More threads than cores also seem faster while they take the cores from the JIT. */
  private static final double WORTH_CROWDING = 0.55;

  private final int cores;
  private final int[] widths;
  private final double[] window = new double[WINDOW];
  private int samples;
  private int settled;
  private int current;
  private double settledCost;
  private int pause = 1;
  private int windowsToTrial = 1;
  private boolean tryWider;

  ThreadCountTuner(int cores, int most) {
    this.cores = cores;
    widths = IntStream.of(1, cores, most).distinct().toArray();
    settled = cores == 1 ? 0 : 1;
    current = settled;
  }

  synchronized int width() {
    return widths[current];
  }

  /** Takes the time in which {@code count} instances stepped. */
  synchronized void record(int count, long nanos) {
    window[samples++] = (double) nanos / count;
    if (samples == WINDOW) {
      Arrays.sort(window);
      judge(window[WINDOW / 2], count);
      samples = 0;
    }
  }

  private void judge(double cost, int count) {
    if (current != settled) {
      double margin = widths[Math.max(current, settled)] > cores ? WORTH_CROWDING : WORTHWHILE;
      boolean won = current > settled ? cost < settledCost * margin : cost * margin < settledCost;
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
