package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.runtime.History.Chance;
import eu.iv4xr.rl.runtime.History.Event;
import eu.iv4xr.rl.runtime.isolation.RandomStreams;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The saved states of a single environment. One that cannot copy its state is restored by replaying
 * its {@link History}.
 */
final class Snapshots {
  /**
   * @param last the end of the history that it holds; null if it needs none
   */
  private record Saved(Snapshot state, Event last) {}

  private final Map<Long, Saved> saved = new HashMap<>();
  private final Batch batch;
  private final History history;
  private final Limits limits;
  private final Consumer<Request> repeat;
  private long lastId;

  Snapshots(Batch batch, History history, Limits limits, Consumer<Request> repeat) {
    this.batch = batch;
    this.history = history;
    this.limits = limits;
    this.repeat = repeat;
  }

  private Instance<?, ?> instance() {
    return batch.instance(0);
  }

  long take() {
    EnvironmentRunner.Phase phase = instance().runner.phase();
    if (batch.batched()) {
      throw new Refusal("snapshots are of single environments");
    } else if (phase == EnvironmentRunner.Phase.NEW || phase == EnvironmentRunner.Phase.FAILED) {
      throw InstanceFailure.resetNeeded(0, "there is no state to save; call reset()");
    }
    limits.require(Limit.SNAPSHOTS, saved.size() + 1L);
    instance().scope.enter();
    Snapshot own = instance().runner.environment().snapshot();
    saved.put(lastId + 1, own == null ? byReplay() : direct(own));
    return ++lastId;
  }

  private Saved direct(Snapshot own) {
    Instance<?, ?> owner = instance();
    Snapshot whole = owner.runner.snapshot(own);
    RandomStreams systemRandom = owner.scope.saveRandom();
    Snapshot state =
        () -> {
          if (owner != instance()) {
            throw new Refusal("a replay has replaced the object that this snapshot belongs to");
          }
          history.forget();
          whole.restore();
          owner.scope.restoreRandom(systemRandom);
        };
    return new Saved(state, null);
  }

  private Saved byReplay() {
    Event last = history.latest();
    if (last.isGap()) {
      throw tooLong("this episode's actions");
    }
    List<Object> expected = fingerprint();
    long episodeId = instance().runner.episodeId();
    Chance chance = Chance.of(instance());
    hold(last);
    Snapshot state =
        () -> {
          replay(last);
          if (!fingerprint().equals(expected)) {
            instance().runner.abandonEpisode();
            throw new Refusal(
                "the replay diverged: the same seed and actions led to another state. Take all chance from random(), or override snapshot(). Call reset() to go on");
          }
          instance().runner.renumberEpisode(episodeId);
          chance.restore(instance());
        };
    return new Saved(state, last);
  }

  /** No reset undoes a call or an earlier reset's options, so those take a new instance. */
  private void replay(Event last) {
    Deque<Event> events = History.upTo(last, true);
    if (instance().isClosed() || !history.isUnchangedSince(events.peek())) {
      events = History.upTo(last, false);
      if (events.peek().isGap()) {
        throw tooLong("the calls and reset options that this restore must repeat");
      }
      batch.renew();
    }
    history.rewindTo(last);
    for (Event event : events) {
      if (event.chance != null) {
        event.chance.restore(instance());
      }
      try {
        repeat.accept(event.request());
      } catch (InstanceFailure | Refusal mayHaveFailedBefore) {
        // If it did not, the fingerprint differs.
      }
    }
  }

  /** What must be equal after a replay. */
  private List<Object> fingerprint() {
    return List.of(
        batch.outcomes().digest(),
        instance().runner.phase(),
        Chance.of(instance()).own().nextLong());
  }

  private static Refusal tooLong(String what) {
    return new Refusal(
        "%s are over %d MiB, too many to replay; override snapshot() in the environment"
            .formatted(what, History.MOST_BYTES >> 20));
  }

  /** Counts each event once against the limit, however many snapshots share it. */
  private void hold(Event last) {
    int bytes = 0;
    for (Event event = last; event != null && event.holders == 0; event = event.previous) {
      bytes += event.bytes();
    }
    limits.reserve(Limit.SNAPSHOT_BYTES, bytes);
    Event event = last;
    while (event != null && event.holders++ == 0) {
      event = event.previous;
    }
  }

  void restore(long id) {
    Saved snapshot = saved.get(id);
    if (snapshot == null) {
      throw new Refusal("there is no snapshot " + id);
    }
    try {
      instance().scope.enter();
      snapshot.state.restore();
    } finally {
      batch.outcomes().setPhase(0, instance().runner.phase());
    }
  }

  void drop(long id) {
    Saved dropped = saved.remove(id);
    int bytes = 0;
    Event event = dropped == null ? null : dropped.last;
    for (; event != null && --event.holders == 0; event = event.previous) {
      bytes += event.bytes();
    }
    limits.release(Limit.SNAPSHOT_BYTES, bytes);
  }

  void dropAll() {
    List.copyOf(saved.keySet()).forEach(this::drop);
  }
}
