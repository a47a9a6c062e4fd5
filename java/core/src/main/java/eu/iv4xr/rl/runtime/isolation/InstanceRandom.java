package eu.iv4xr.rl.runtime.isolation;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/**
 * Stands in for a {@code Random} that was given no seed, and for {@code ThreadLocalRandom}. It
 * draws from the current instance's streams until its own seed is set. Only rewritten code calls
 * the static methods, whose last argument names the method that the call is in.
 */
public final class InstanceRandom extends Random {
  private static final long serialVersionUID = 1;
  private static final Map<String, InstanceRandom> THREAD_LOCAL = new ConcurrentHashMap<>();

  /** Null once the seed has been set, and in a copy. */
  private transient String site;

  /** The streams, if any, in whose time this has been copied, and so uses a state of its own. */
  private transient RandomStreams copiedUnder;

  private boolean refusesSeeds;

  private InstanceRandom(String site) {
    super(0);
    this.site = site;
  }

  public static Random create(String site) {
    return new InstanceRandom(site);
  }

  public static InstanceRandom current(String site) {
    InstanceRandom known = THREAD_LOCAL.get(site);
    if (known == null) {
      known = new InstanceRandom(site);
      known.refusesSeeds = true;
      THREAD_LOCAL.put(site, known);
    }
    return known;
  }

  public static long draw(String site) {
    return InstanceScope.current().random.next(site);
  }

  public static double random(String site) {
    return (draw(site) >>> 11) * 0x1p-53;
  }

  public static void shuffle(List<?> list, String site) {
    Collections.shuffle(list, current(site));
  }

  public static RandomGenerator getDefault(String site) {
    return create(site);
  }

  public static RandomGenerator of(String algorithm, String site) {
    return create(RandomGeneratorFactory.of(algorithm), site);
  }

  public static RandomGenerator create(RandomGeneratorFactory<?> factory, String site) {
    return factory.isStochastic() ? factory.create() : factory.create(draw(site));
  }

  private String following() {
    return copiedUnder == null || copiedUnder != InstanceScope.current().random ? site : null;
  }

  /**
   * A copy must roll as its original does, so both go on from one seed until the instance is
   * seeded.
   */
  private Object writeReplace() {
    String from = following();
    if (from != null && !refusesSeeds) {
      super.setSeed(draw(from));
      copiedUnder = InstanceScope.current().random;
    }
    return this;
  }

  @Override
  public synchronized void setSeed(long seed) {
    if (refusesSeeds) {
      throw new UnsupportedOperationException("a ThreadLocalRandom takes no seed");
    }
    site = null;
    super.setSeed(seed);
  }

  @Override
  protected int next(int bits) {
    String from = following();
    return from == null ? super.next(bits) : (int) (draw(from) >>> (Long.SIZE - bits));
  }

  @Override
  public double nextDouble() {
    String from = following();
    return from == null ? super.nextDouble() : random(from);
  }

  /** {@code Random} keeps every second value for the next call, and no seed would reset that. */
  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized")
  public double nextGaussian() {
    String from = following();
    return from == null
        ? super.nextGaussian()
        : ((RandomGenerator) () -> draw(from)).nextGaussian();
  }
}
