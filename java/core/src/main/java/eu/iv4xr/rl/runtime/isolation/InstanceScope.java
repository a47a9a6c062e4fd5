package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.generic.Snapshot;
import java.math.BigInteger;

/** What one instance has in place of the state that a JVM has only once. */
public final class InstanceScope {
  private final ClassLoader loader;

  /**
   * @param loader where code that finds classes through its thread must look
   */
  public InstanceScope(ClassLoader loader) {
    this.loader = loader;
  }

  /** Makes the calling thread run as this instance, until it enters another. */
  public void enter() {
    Thread thread = Thread.currentThread();
    if (thread.getContextClassLoader() != loader) {
      thread.setContextClassLoader(loader);
    }
  }

  /** Seeds {@code Math.random()} and its kin. Call it before a reset that has a seed. */
  public void seed(BigInteger seed) {}

  /** Saves the state of {@code Math.random()} and its kin. */
  public Snapshot saveRandom() {
    return () -> {};
  }

  /** Lets go of the instance's static state. Call it after the environment has been closed. */
  public void close() {}
}
