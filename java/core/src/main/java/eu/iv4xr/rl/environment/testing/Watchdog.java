package eu.iv4xr.rl.environment.testing;

import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends the JVM when a call hangs, after printing where. The client's timeout cannot serve, because
 * it must also leave the JVM time to start.
 */
final class Watchdog {
  /** What timeout(1) exits with. */
  private static final int EXIT_STATUS = 124;

  /** Looks are counted and not timed, so that a JVM which was paused as a whole has not hung. */
  private static final int LOOKS = 10;

  private static final int SAMPLES = 20;
  private static final long SAMPLE_NANOS = 1_000_000;
  private static final int MOST_FRAMES = 20;
  private static final Queue<Watch> WATCHES = new ConcurrentLinkedQueue<>();

  /** One instance's calls. */
  static final class Watch {
    private long calls;
    private volatile Thread caller;
    private long callsAtLastLook;
    private int looks;

    void enter() {
      calls++;
      caller = Thread.currentThread();
    }

    void leave() {
      caller = null;
    }

    private void look() {
      Thread inside = caller;
      looks = inside != null && calls == callsAtLastLook ? looks + 1 : 0;
      callsAtLastLook = calls;
      if (looks == LOOKS) {
        StringBuilder text = new StringBuilder("iv4xrl: a call hangs\n");
        steadyFrames(inside).stream()
            .limit(MOST_FRAMES)
            .forEach(frame -> text.append("\tat ").append(frame).append('\n'));
        System.err.print(text);
        System.err.flush();
        Runtime.getRuntime().halt(EXIT_STATUS);
      }
    }
  }

  private Watchdog() {}

  static synchronized Watch watch(long millis) {
    if (WATCHES.isEmpty()) {
      Thread thread = new Thread(() -> patrol(millis), "iv4xrl-hang-watch");
      thread.setDaemon(true);
      thread.start();
    }
    Watch watch = new Watch();
    WATCHES.add(watch);
    return watch;
  }

  private static void patrol(long millis) {
    while (true) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis) / LOOKS);
      WATCHES.forEach(Watch::look);
    }
  }

  /** What several stacks share: the way to an endless loop, without the calls in its body. */
  private static List<StackTraceElement> steadyFrames(Thread thread) {
    StackTraceElement[] steady = thread.getStackTrace();
    for (int i = 0; i < SAMPLES; i++) {
      LockSupport.parkNanos(SAMPLE_NANOS);
      StackTraceElement[] sample = thread.getStackTrace();
      int shared = 0;
      while (shared < Math.min(steady.length, sample.length)
          && sameMethod(steady[steady.length - 1 - shared], sample[sample.length - 1 - shared])) {
        shared++;
      }
      steady = Arrays.copyOfRange(steady, steady.length - shared, steady.length);
    }
    return List.of(steady);
  }

  private static boolean sameMethod(StackTraceElement one, StackTraceElement other) {
    return one.getClassName().equals(other.getClassName())
        && one.getMethodName().equals(other.getMethodName());
  }
}
