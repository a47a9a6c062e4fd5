package eu.iv4xr.rl.environment.testing;

import java.awt.EventQueue;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** Catches the exceptions that end the threads which an instance has started, and Swing's. */
public final class OtherThreads implements AutoCloseable {
  private static final String SWING = "AWT-EventQueue";
  private static final long LOOK_NANOS = 50_000;
  private static final ThreadLocal<OtherThreads> OWNER = new InheritableThreadLocal<>();
  private static final List<OtherThreads> OPEN = new CopyOnWriteArrayList<>();
  private static Thread.UncaughtExceptionHandler before;

  private final AtomicReference<Throwable> caught = new AtomicReference<>();
  private final Set<Thread> older = new HashSet<>();
  private final ThreadGroup everyThread;
  private Thread[] alive = new Thread[32];

  /** Watches the threads that the calling thread starts from now on, and those that they start. */
  public OtherThreads() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    everyThread = group;
    int count = enumerate();
    older.addAll(Arrays.asList(alive).subList(0, count));
    open(this);
  }

  private static void open(OtherThreads watcher) {
    OWNER.set(watcher);
    synchronized (OPEN) {
      if (OPEN.isEmpty()) {
        before = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler(OtherThreads::handle);
      }
      OPEN.add(watcher);
    }
  }

  /** This runs on the thread that threw. All instances share Swing's, so each is a suspect. */
  private static void handle(Thread thread, Throwable error) {
    OtherThreads owner = OWNER.get();
    if (thread.getName().startsWith(SWING) && !OPEN.isEmpty()) {
      OPEN.forEach(each -> each.caught.compareAndSet(null, error));
    } else if (OPEN.contains(owner)) {
      owner.caught.compareAndSet(null, error);
    } else if (before != null) {
      before.uncaughtException(thread, error);
    } else {
      System.err.print("Exception in thread \"" + thread.getName() + "\" ");
      error.printStackTrace();
    }
  }

  /** The first exception since the last call, or null. */
  public Throwable take() {
    return caught.get() == null ? null : caught.getAndSet(null);
  }

  /**
   * Gives other threads time to finish what they were given, unless one has thrown already. With no
   * such threads it returns at once.
   *
   * @param nanos the longest wait for a busy thread. A tenth of it is waited for idle ones, since a
   *     thread that has just been woken still looks idle
   */
  public void settle(long nanos) {
    long start = System.nanoTime();
    boolean drained = false;
    while (caught.get() == null) {
      long wait = 0;
      for (int i = enumerate() - 1; i >= 0; i--) {
        Thread thread = alive[i];
        if (!drained && thread.getName().startsWith(SWING)) {
          drainSwing();
          drained = true;
        } else if (isTheSystems(thread)) {
          wait = Math.max(wait, thread.getState() == Thread.State.RUNNABLE ? nanos : nanos / 10);
        }
      }
      if (System.nanoTime() - start >= wait) {
        return;
      }
      LockSupport.parkNanos(LOOK_NANOS);
    }
  }

  private boolean isTheSystems(Thread thread) {
    return !older.contains(thread)
        && thread.getThreadGroup() != everyThread
        && !thread.getName().startsWith("iv4xrl-");
  }

  private int enumerate() {
    int count = everyThread.enumerate(alive);
    while (count == alive.length) {
      alive = new Thread[2 * count];
      count = everyThread.enumerate(alive);
    }
    return count;
  }

  private static void drainSwing() {
    try {
      if (!EventQueue.isDispatchThread()) {
        EventQueue.invokeAndWait(() -> {});
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    OWNER.remove();
    synchronized (OPEN) {
      if (OPEN.remove(this) && OPEN.isEmpty()) {
        Thread.setDefaultUncaughtExceptionHandler(before);
      }
    }
  }
}
