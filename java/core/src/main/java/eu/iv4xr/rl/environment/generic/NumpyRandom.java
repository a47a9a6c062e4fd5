package eu.iv4xr.rl.environment.generic;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

/**
 * A generator whose stream equals that of {@code numpy.random.default_rng(seed)}, so that a port of
 * a Python environment can be proved equal to its original. {@link #random}, {@link #uniform},
 * {@link #integers}, {@link #shuffle} and {@link #permutation} match their NumPy namesakes. Not
 * thread-safe.
 */
public final class NumpyRandom implements RandomGenerator {
  private static final long MULTIPLIER_HIGH = 0x2360ED051FC65DA4L;
  private static final long MULTIPLIER_LOW = 0x4385DF649FCCF645L;
  private static final long LOW_HALF = 0xFFFFFFFFL;

  private long stateHigh;
  private long stateLow;
  private long incrementHigh;
  private long incrementLow;
  private boolean hasSpareHalf;
  private int spareHalf;

  /** Starts at an unpredictable point. */
  public NumpyRandom() {
    ThreadLocalRandom entropy = ThreadLocalRandom.current();
    start(
        new long[] {
          entropy.nextLong(), entropy.nextLong(), entropy.nextLong(), entropy.nextLong()
        });
  }

  public NumpyRandom(long seed) {
    seed(BigInteger.valueOf(seed));
  }

  /** Restarts the stream from any non-negative integer. */
  public void seed(BigInteger seed) {
    if (seed.signum() < 0) {
      throw new IllegalArgumentException("the seed is " + seed + "; it must not be negative");
    }
    start(SeedSequence.expand(seed));
  }

  /** Continues from where {@code other} stands. */
  public void copyFrom(NumpyRandom other) {
    stateHigh = other.stateHigh;
    stateLow = other.stateLow;
    incrementHigh = other.incrementHigh;
    incrementLow = other.incrementLow;
    hasSpareHalf = other.hasSpareHalf;
    spareHalf = other.spareHalf;
  }

  private void start(long[] words) {
    incrementHigh = (words[2] << 1) | (words[3] >>> 63);
    incrementLow = (words[3] << 1) | 1;
    stateHigh = incrementHigh;
    stateLow = incrementLow;
    add(words[0], words[1]);
    advance();
    hasSpareHalf = false;
  }

  private void add(long high, long low) {
    stateLow += low;
    stateHigh += high + (Long.compareUnsigned(stateLow, low) < 0 ? 1 : 0);
  }

  private void advance() {
    stateHigh =
        unsignedMultiplyHigh(stateLow, MULTIPLIER_LOW)
            + stateLow * MULTIPLIER_HIGH
            + stateHigh * MULTIPLIER_LOW;
    stateLow *= MULTIPLIER_LOW;
    add(incrementHigh, incrementLow);
  }

  private static long unsignedMultiplyHigh(long a, long b) {
    return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
  }

  @Override
  public long nextLong() {
    advance();
    return Long.rotateRight(stateHigh ^ stateLow, (int) (stateHigh >>> 58));
  }

  @Override
  public int nextInt() {
    hasSpareHalf = !hasSpareHalf;
    if (!hasSpareHalf) {
      return spareHalf;
    }
    long both = nextLong();
    spareHalf = (int) (both >>> 32);
    return (int) both;
  }

  @Override
  public int nextInt(int bound) {
    return integers(bound);
  }

  @Override
  public int nextInt(int origin, int bound) {
    return integers(origin, bound);
  }

  /** A number in [0, 1). */
  public double random() {
    return (nextLong() >>> 11) * 0x1.0p-53;
  }

  /** A number in [low, high). */
  public double uniform(double low, double high) {
    return low + (high - low) * random();
  }

  /** An integer in [0, high). */
  public int integers(int high) {
    return integers(0, high);
  }

  /** An integer in [low, high). */
  public int integers(int low, int high) {
    return (int) integers((long) low, (long) high);
  }

  /** An integer in [low, high), by Lemire's method. */
  public long integers(long low, long high) {
    if (low >= high) {
      throw new IllegalArgumentException("no integer lies in [" + low + ", " + high + ")");
    }
    long count = high - low;
    if (count == 1) {
      return low;
    }
    if (Long.compareUnsigned(count, 1L << 32) <= 0) {
      long product = (nextInt() & LOW_HALF) * count;
      while ((product & LOW_HALF) < count && (product & LOW_HALF) < (1L << 32) % count) {
        product = (nextInt() & LOW_HALF) * count;
      }
      return low + (product >>> 32);
    }
    long threshold = Long.remainderUnsigned(-count, count);
    long draw = nextLong();
    while (Long.compareUnsigned(draw * count, threshold) < 0) {
      draw = nextLong();
    }
    return low + unsignedMultiplyHigh(draw, count);
  }

  public void shuffle(List<?> items) {
    for (int i = items.size() - 1; i > 0; i--) {
      Collections.swap(items, i, atMost(i));
    }
  }

  public void shuffle(int[] items) {
    for (int i = items.length - 1; i > 0; i--) {
      int j = atMost(i);
      int item = items[i];
      items[i] = items[j];
      items[j] = item;
    }
  }

  /** The integers in [0, n), shuffled. */
  public int[] permutation(int n) {
    int[] items = new int[n];
    Arrays.setAll(items, i -> i);
    shuffle(items);
    return items;
  }

  /** NumPy shuffles by masked rejection, not by Lemire's method. */
  private int atMost(int max) {
    int mask = -1 >>> Integer.numberOfLeadingZeros(max);
    int draw = nextInt() & mask;
    while (draw > max) {
      draw = nextInt() & mask;
    }
    return draw;
  }
}
