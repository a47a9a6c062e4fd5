package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.testing.OtherThreads;
import eu.iv4xr.rl.runtime.isolation.InstanceThread;
import eu.iv4xr.rl.search.findings.Evidence;
import eu.iv4xr.rl.search.findings.SetupException;
import eu.iv4xr.rl.search.findings.Sighting;
import eu.iv4xr.rl.search.probes.Feedback;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A thread with an instance of its own, which another thread can watch for hangs. */
final class Worker {
  private static final int SAMPLES = 20;
  private static final long SAMPLE_NANOS = 1_000_000;
  private static final int MOST_FRAMES = 40;

  final Feedback feedback = new Feedback();
  OtherThreads otherThreads;

  private final Subject subject;
  private final Journal journal;
  private final ExecutorService executor;

  /** Odd during a call of the environment. */
  private final AtomicLong calls = new AtomicLong();

  private volatile Thread thread;
  private volatile Instance<?, ?> instance;
  private long callsAtLastLook;
  private long stuckNanos;

  /**
   * @param journal null where a crash would end the watcher too
   */
  Worker(Subject subject, Journal journal) {
    this.subject = subject;
    this.journal = journal;
    executor =
        Executors.newSingleThreadExecutor(
            task -> {
              thread = new InstanceThread(task, "iv4xrl-search");
              thread.setDaemon(true);
              return thread;
            });
  }

  /** Runs a task with the instance, which the first task makes. */
  <T> CompletableFuture<T> submit(Function<Instance<?, ?>, T> task) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return task.apply(instance == null ? makeInTurn() : instance);
          } finally {
            if (journal != null) {
              journal.clear();
            }
          }
        },
        executor);
  }

  /** One at a time, as on a server: constructors set up what a JVM has once, such as its log. */
  private Instance<?, ?> makeInTurn() {
    synchronized (subject) {
      return make();
    }
  }

  private Instance<?, ?> make() {
    otherThreads = new OtherThreads();
    feedback.listen();
    enter(null);
    try {
      instance = new Instance<>(subject.make(), subject, this);
      return instance;
    } catch (SetupException e) {
      throw e;
    } catch (Throwable e) {
      String advice =
          subject.settings.instances == 1
              ? ""
              : ". If instances cannot run side by side, ask for one: instances(1), or --num-envs 1";
      throw new SetupException(
          "cannot make an instance of " + subject.settings.name + ": " + e + advice, e);
    } finally {
      leave();
    }
  }

  /**
   * @param trail what the call will have played; null if it is no reset or step
   */
  void enter(Trail trail) {
    if (journal != null && trail != null && trail.length == 0) {
      journal.start(trail.seed);
    } else if (journal != null && trail != null) {
      journal.add(trail.action);
    }
    calls.setRelease(calls.getPlain() + 1);
  }

  void leave() {
    calls.setRelease(calls.getPlain() + 1);
  }

  /**
   * For the watcher: the hang that this worker is in, or null.
   *
   * @param nanos how long the watcher meant to wait since its last look. A JVM that was paused as a
   *     whole has not hung, so the clock does not count
   */
  Sighting look(long nanos, double seconds) {
    long now = calls.get();
    stuckNanos = now % 2 == 1 && now == callsAtLastLook ? stuckNanos + nanos : 0;
    callsAtLastLook = now;
    Instance<?, ?> made = instance;
    Duration limit = made == null ? subject.settings.timeout : subject.settings.hang;
    if (stuckNanos < limit.toNanos()) {
      return null;
    }
    List<StackTraceElement> stack = steadyFrames();
    String text =
        stack.stream()
            .limit(MOST_FRAMES)
            .map(at -> "\tat " + at + "\n")
            .collect(Collectors.joining());
    if (made == null) {
      throw new SetupException(
          "no instance of %s was made within %d s; raise the timeout. It was\n%s"
              .formatted(subject.settings.name, limit.toSeconds(), text),
          null);
    }
    return new Sighting(
        made.triage.ofHang(stack),
        List.of(made.trail().episode()),
        seconds,
        null,
        Evidence.of(text));
  }

  /** What several stacks share: the way to an endless loop, without the calls in its body. */
  private List<StackTraceElement> steadyFrames() {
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

  /** Closes the instance after any task that is under way. */
  CompletableFuture<?> close() {
    CompletableFuture<?> closed =
        CompletableFuture.runAsync(
            () -> {
              try {
                if (instance != null) {
                  instance.close();
                }
              } finally {
                if (otherThreads != null) {
                  otherThreads.close();
                }
              }
            },
            executor);
    executor.shutdown();
    return closed;
  }

  /** Interrupts a call that hangs. The thread is a daemon, and is left behind if it goes on. */
  void abandon() {
    executor.shutdownNow();
    if (otherThreads != null) {
      otherThreads.close();
    }
  }
}
