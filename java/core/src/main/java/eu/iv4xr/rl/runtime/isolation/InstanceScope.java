package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** What one instance has in place of the state that a JVM has only once. */
public final class InstanceScope {
  /** For the threads that work for no instance, such as the JVM's finalizer. */
  static final InstanceScope NOBODY = new InstanceScope(ClassLoader.getSystemClassLoader());

  private long firstSeed = ThreadLocalRandom.current().nextLong();
  volatile RandomStreams random = new RandomStreams(firstSeed);
  final Map<Slot, Initialisation> initialisations = new ConcurrentHashMap<>();
  final Map<Object, Object> locks = new ConcurrentHashMap<>();
  final Queue<Thread> shutdownHooks = new ConcurrentLinkedQueue<>();

  private final ClassLoader loader;

  /** What {@link InstanceThread}s have found. They take turns, so they need no lock for it. */
  private Statics[] holders = Statics.NONE;

  private ForkJoinPool pool;

  /**
   * @param loader where code that finds classes through its thread must look
   */
  public InstanceScope(ClassLoader loader) {
    this.loader = loader;
    if (loader instanceof SystemLoader system) {
      system.census().open(this);
    }
  }

  static InstanceScope current() {
    return Thread.currentThread() instanceof InstanceThread own && own.scope != null
        ? own.scope
        : ThreadBinding.current().scope;
  }

  /** Makes the calling thread run as this instance, until it enters another. */
  public void enter() {
    Thread thread = Thread.currentThread();
    if (thread instanceof InstanceThread own && own.scope != null) {
      if (own.scope != this || own.holders != holders) {
        own.scope = this;
        own.holders = holders;
      }
    } else {
      bind(thread);
    }
    if (thread.getContextClassLoader() != loader) {
      thread.setContextClassLoader(loader);
    }
  }

  private void bind(Thread thread) {
    ThreadBinding binding = ThreadBinding.current();
    if (thread instanceof InstanceThread own) {
      binding.scope = NOBODY;
      own.scope = this;
      own.holders = holders;
    } else if (binding.scope != this) {
      binding.scope = this;
      binding.holders = Statics.NONE;
    }
  }

  /** Runs code as this instance, and then puts the calling thread back as it was. */
  public <T> T call(Supplier<T> code) {
    InstanceScope before = current();
    ClassLoader loaderBefore = Thread.currentThread().getContextClassLoader();
    enter();
    try {
      return code.get();
    } finally {
      before.enter();
      Thread.currentThread().setContextClassLoader(loaderBefore);
    }
  }

  /** Lets the calling thread, which runs as this instance, find a holder quickly from now on. */
  void remember(int slot, Statics holder) {
    if (!(Thread.currentThread() instanceof InstanceThread own)) {
      ThreadBinding binding = ThreadBinding.current();
      binding.holders = with(binding.holders, slot, holder);
    } else if (own.scope == this && this != NOBODY) {
      holders = with(holders, slot, holder);
      own.holders = holders;
    }
  }

  private static Statics[] with(Statics[] table, int slot, Statics holder) {
    Statics[] large = slot < table.length ? table : Arrays.copyOf(table, slot + slot / 2 + 1);
    large[slot] = holder;
    return large;
  }

  /** This instance's stand-in for the common pool. */
  synchronized ForkJoinPool pool() {
    if (pool == null) {
      pool = new InstancePool(this);
    }
    return pool;
  }

  /** Seeds {@code Math.random()} and its kin. Call it before a reset that has a seed. */
  public void seed(BigInteger seed) {
    NumpyRandom seeded = new NumpyRandom();
    seeded.seed(seed);
    seedLike(seeded);
  }

  /** The same, given an environment's generator that has just been seeded. */
  void seedLike(NumpyRandom seeded) {
    NumpyRandom copy = new NumpyRandom();
    copy.copyFrom(seeded);
    random = new RandomStreams(copy.nextLong());
  }

  /** Makes a new instance draw what another drew before its first seed, as in its constructor. */
  public void startLike(InstanceScope other) {
    firstSeed = other.firstSeed;
    random = new RandomStreams(firstSeed);
  }

  /** Saves the state of {@code Math.random()} and its kin. */
  public RandomStreams saveRandom() {
    return random.copy();
  }

  /** Takes what this or another instance has saved. */
  public void restoreRandom(RandomStreams saved) {
    random = saved.copy();
  }

  /**
   * Runs the instance's shutdown hooks, and takes the calling thread out of this scope. Call it
   * after the environment has been closed. The static state is garbage once no thread uses it.
   */
  public void close() {
    NOBODY.enter();
    Thread.currentThread().setContextClassLoader(loader);
    ProcessCalls.runShutdownHooks(shutdownHooks);
    if (loader instanceof SystemLoader system) {
      Thread.currentThread().setContextClassLoader(system.getParent());
      system.census().close(this);
    }
  }
}
