package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.runtime.isolation.InstanceScope;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The saved states of a single environment. One that cannot copy its state is restored by replaying
 * its episode, so the requests of the episode are kept, up to a bound.
 */
final class Snapshots {
  private static final int MOST_HISTORY_BYTES = 8 << 20;
  private static final int EVENT_OVERHEAD_BYTES = 64;

  /**
   * A request, and through {@code previous} those before it, which snapshots therefore share.
   *
   * @param random for a reset, the generator before it
   * @param systemRandom for a reset, the state of {@code Math.random()} and its kin before it
   * @param weight roughly the memory of the whole chain
   */
  private record Event(
      Event previous,
      Kind kind,
      byte[] frame,
      byte[] tail,
      NumpyRandom random,
      Snapshot systemRandom,
      long weight) {}

  private final Map<Long, Snapshot> saved = new HashMap<>();
  private final Batch batch;
  private final EnvironmentRunner<?, ?> runner;
  private final InstanceScope scope;
  private final Limits limits;
  private final Consumer<Request> repeat;
  private long lastId;

  /** Null before the first reset, and once the episode has outgrown the bound. */
  private Event history;

  Snapshots(Batch batch, Limits limits, Consumer<Request> repeat) {
    this.batch = batch;
    this.runner = batch.instance(0).runner;
    this.scope = batch.instance(0).scope;
    this.limits = limits;
    this.repeat = repeat;
  }

  void record(Request request) {
    if (batch.batched()) {
      return;
    }
    if (request.kind() == Kind.RESET) {
      history =
          new Event(
              null,
              Kind.RESET,
              Header.NO_TAIL,
              request.tail(),
              copyOfRandom(),
              scope.saveRandom(),
              0);
    } else if (history != null) {
      byte[] frame = new byte[request.frame().capacity()];
      request.frame().get(0, frame);
      long weight = history.weight + EVENT_OVERHEAD_BYTES + frame.length + request.tail().length;
      history =
          weight > MOST_HISTORY_BYTES
              ? null
              : new Event(history, request.kind(), frame, request.tail(), null, null, weight);
    }
  }

  long take() {
    EnvironmentRunner.Phase phase = runner.phase();
    if (batch.batched()) {
      throw new Refusal("snapshots are of single environments");
    } else if (phase == EnvironmentRunner.Phase.NEW || phase == EnvironmentRunner.Phase.FAILED) {
      throw InstanceFailure.resetNeeded(0, "there is no state to save; call reset()");
    }
    limits.require(Limit.SNAPSHOTS, saved.size() + 1L);
    scope.enter();
    Snapshot direct = runner.environment().snapshot();
    Snapshot whole = runner.snapshot(direct == null ? replay() : direct);
    Snapshot systemRandom = scope.saveRandom();
    Event events = history;
    saved.put(
        ++lastId,
        () -> {
          scope.enter();
          whole.restore();
          systemRandom.restore();
          history = events;
        });
    return lastId;
  }

  private Snapshot replay() {
    if (history == null) {
      throw new Refusal(
          "this episode's actions are over "
              + (MOST_HISTORY_BYTES >> 20)
              + " MiB, too many to replay; override snapshot() in the environment");
    }
    Event last = history;
    List<Object> expected = fingerprint();
    long digest = digest();
    return () -> {
      Deque<Event> events = new ArrayDeque<>();
      for (Event event = last; event != null; event = event.previous) {
        events.push(event);
      }
      runner.environment().random().copyFrom(events.peek().random);
      events.peek().systemRandom.restore();
      try {
        for (Event event : events) {
          repeat.accept(
              new Request(
                  event.kind,
                  ByteBuffer.wrap(event.frame).order(ByteOrder.LITTLE_ENDIAN),
                  event.tail));
        }
      } catch (InstanceFailure e) {
        throw e.getCause() == null ? diverged() : e;
      }
      if (digest() != digest || !fingerprint().equals(expected)) {
        throw diverged();
      }
    };
  }

  private long digest() {
    return batch.outcomes().digest();
  }

  /** What must be equal after a replay, besides the observation. */
  private List<Object> fingerprint() {
    return List.of(runner.phase(), copyOfRandom().nextLong());
  }

  private static Refusal diverged() {
    return new Refusal(
        "the replay diverged: the same seed and actions led to another state. Take all chance from random(), or override snapshot(). Call reset() to go on");
  }

  private NumpyRandom copyOfRandom() {
    NumpyRandom copy = new NumpyRandom();
    copy.copyFrom(runner.environment().random());
    return copy;
  }

  void restore(long id) {
    Snapshot snapshot = saved.get(id);
    if (snapshot == null) {
      throw new Refusal("there is no snapshot " + id);
    }
    try {
      snapshot.restore();
    } finally {
      batch.outcomes().setPhase(0, runner.phase());
    }
  }

  void drop(long id) {
    saved.remove(id);
  }
}
