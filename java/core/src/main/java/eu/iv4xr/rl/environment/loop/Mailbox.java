package eu.iv4xr.rl.environment.loop;

import java.util.concurrent.locks.LockSupport;

/**
 * Passes one item at a time from one thread to another. A taker whose last wait was short yields
 * for a moment before it sleeps: that is far cheaper than a wake-up, and still works on one core.
 */
final class Mailbox<T> {
  private static final long SHORT_WAIT_NANOS = 50_000;

  private volatile T item;
  private volatile boolean closed;
  private volatile Thread sleeper;
  private boolean lastWaitWasShort = true;

  void put(T next) {
    item = next;
    LockSupport.unpark(sleeper);
  }

  void close() {
    closed = true;
    LockSupport.unpark(sleeper);
  }

  boolean isClosed() {
    return closed;
  }

  /** The next item, or null once closed. */
  @SuppressWarnings("ThreadPriorityCheck")
  T take() throws InterruptedException {
    long start = System.nanoTime();
    while (isEmpty() && lastWaitWasShort && System.nanoTime() - start < SHORT_WAIT_NANOS) {
      Thread.yield();
    }
    if (isEmpty()) {
      sleep();
    }
    lastWaitWasShort = System.nanoTime() - start < SHORT_WAIT_NANOS;
    if (closed) {
      return null;
    }
    T taken = item;
    item = null;
    return taken;
  }

  /** As {@link #take}; an interrupt stays set for the caller's own code to find. */
  T takeUninterruptibly() {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return take();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Each side writes its own volatile field and then reads the other's, so no wake-up is lost. */
  private void sleep() throws InterruptedException {
    sleeper = Thread.currentThread();
    try {
      while (isEmpty()) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        LockSupport.park(this);
      }
    } finally {
      sleeper = null;
    }
  }

  private boolean isEmpty() {
    return item == null && !closed;
  }
}
