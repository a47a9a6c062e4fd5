package eu.iv4xr.rl.environment.loop;

import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.reflect.Reflection;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** One run of a system's loop. The loop and its trainer take turns, so only one runs at a time. */
final class Episode<O, A> implements Agent<O, A> {
  /** The loop itself. */
  interface Body<O, A> {
    Step<O> run(Agent<O, A> agent) throws Exception;
  }

  /** A request for a decision, the end of the run, or its failure. */
  record Report<O>(Step<O> step, boolean[] mask, Throwable failure) {}

  /** An Error, so that it passes a system's {@code catch (Exception e)}. */
  private static final class Cancelled extends Error {
    private static final long serialVersionUID = 1;

    Cancelled() {
      super("the episode was reset or closed; let this error end the run", null, false, false);
    }
  }

  private final Body<O, A> body;
  private final Mailbox<A> actions = new Mailbox<>();
  private final Mailbox<Report<O>> reports = new Mailbox<>();
  private final CountDownLatch finished = new CountDownLatch(1);
  private final AtomicBoolean deciding = new AtomicBoolean();
  private volatile boolean abandoned;

  Episode(Body<O, A> body) {
    this.body = body;
  }

  /** Runs on the loop's thread. */
  void play() {
    Report<O> last;
    try {
      Step<O> end =
          Objects.requireNonNull(body.run(this), "run() returned null, not the last step");
      last =
          new Report<>(
              end.ended() ? end : new Step<>(end.observation(), end.reward(), false, true),
              null,
              null);
    } catch (Throwable e) {
      last = new Report<>(null, null, e);
    }
    finished.countDown();
    reports.put(last);
  }

  @Override
  public A decide(O observation, double reward, boolean[] mask) {
    while (abandoned) {
      // This loop swallows every Error. Asleep, it at least burns no core and changes nothing.
      Thread.interrupted();
      LockSupport.park(this);
    }
    if (actions.isClosed()) {
      throw new Cancelled();
    }
    if (!deciding.compareAndSet(false, true)) {
      throw new IllegalStateException(
          "two threads called decide() at once; call it from one at a time");
    }
    reports.put(new Report<>(new Step<>(observation, reward, false), mask, null));
    A action = actions.takeUninterruptibly();
    deciding.set(false);
    if (action == null) {
      throw new Cancelled();
    }
    return action;
  }

  void answer(A action) {
    actions.put(Objects.requireNonNull(action, "action"));
  }

  /** Waits for the loop's next report, and throws what the loop threw. */
  Report<O> next() {
    Report<O> report;
    try {
      report = reports.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while waiting for the system's loop", e);
    }
    if (report == null) {
      throw new IllegalStateException("the environment was closed during a step");
    } else if (report.failure() != null) {
      throw Reflection.<RuntimeException>rethrow(report.failure());
    }
    return report;
  }

  boolean isOver() {
    return finished.getCount() == 0;
  }

  void cancel() {
    actions.close();
    reports.close();
  }

  boolean awaitEnd(Duration patience) throws InterruptedException {
    return finished.await(patience.toNanos(), TimeUnit.NANOSECONDS);
  }

  void abandon() {
    abandoned = true;
  }
}
