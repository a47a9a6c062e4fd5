package eu.iv4xr.rl.runtime.isolation;

import java.util.concurrent.locks.ReentrantLock;

/** One instance's initialisation of one class, by the procedure of JLS 12.4.2. */
final class Initialisation {
  private final String className;
  private final Statics holder;
  private final ReentrantLock lock = new ReentrantLock();
  private boolean started;
  private boolean succeeded;

  Initialisation(String className, Statics holder) {
    this.className = className;
    this.holder = holder;
  }

  Statics holder() {
    return holder;
  }

  /**
   * Runs the initialiser, or waits for the thread that does. Returns false if that is the calling
   * thread, further up its stack.
   */
  boolean complete(Runnable initialiser) {
    if (lock.isHeldByCurrentThread()) {
      return false;
    }
    lock.lock();
    try {
      if (!started) {
        started = true;
        initialiser.run();
        succeeded = true;
      } else if (!succeeded) {
        throw new NoClassDefFoundError("Could not initialize class " + className);
      }
      return true;
    } finally {
      lock.unlock();
    }
  }
}
