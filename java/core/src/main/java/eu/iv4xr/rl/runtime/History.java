package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.runtime.isolation.RandomStreams;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/**
 * The requests that brought a single environment to its state, for a replay.
 *
 * <p>A reset is taken to undo the steps before it. A call, or a reset's options, may outlast the
 * episode, so the episodes that had one are kept up to that request. The latest reset with a seed
 * is kept too, since an environment may draw a level from it. All else is forgotten.
 */
final class History {
  static final int MOST_BYTES = 8 << 20;
  private static final int EVENT_OVERHEAD_BYTES = 64;

  /** A request, and through {@code previous} those before it, which snapshots therefore share. */
  static final class Event {
    final Event previous;
    final Kind kind;
    private final byte[] frame;
    private final byte[] tail;

    /** The memory of the chain back to its episode's reset, and of the whole chain. */
    private final int episodeBytes;

    private final int totalBytes;

    /** For a reset, the generators before it. */
    Chance chance;

    /** Whether its effect may outlast its episode. */
    boolean lasting;

    boolean seeded;

    /** How many snapshots, and events that they hold, refer to this one. */
    int holders;

    private Event(Event previous, Kind kind, byte[] frame, byte[] tail) {
      this.previous = previous;
      this.kind = kind;
      this.frame = frame;
      this.tail = tail;
      episodeBytes = bytes() + (previous == null || kind == Kind.RESET ? 0 : previous.episodeBytes);
      totalBytes = bytes() + (previous == null ? 0 : previous.totalBytes);
    }

    int bytes() {
      return EVENT_OVERHEAD_BYTES + frame.length + tail.length;
    }

    boolean isKept() {
      return lasting || seeded;
    }

    /** Whether this stands for requests that were not kept. */
    boolean isGap() {
      return kind == null;
    }

    Request request() {
      return new Request(kind, ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN), tail);
    }
  }

  /** The state of an instance's own generator, and of {@code Math.random()} and its kin. */
  record Chance(NumpyRandom own, RandomStreams system) {
    static Chance of(Instance<?, ?> instance) {
      NumpyRandom copy = new NumpyRandom();
      copy.copyFrom(instance.runner.environment().random());
      return new Chance(copy, instance.scope.saveRandom());
    }

    void restore(Instance<?, ?> instance) {
      instance.runner.environment().random().copyFrom(own);
      instance.scope.restoreRandom(system);
    }
  }

  private final Batch batch;

  /**
   * The latest request; null before the first, and a gap once the episode has outgrown the bound.
   */
  private Event latest;

  /** The latest lasting request, or null. */
  private Event lasting;

  /** The later of {@link #lasting} and the latest reset with a seed. */
  private Event kept;

  History(Batch batch) {
    this.batch = batch;
  }

  void recordReset(Request request, boolean seeded, boolean hasOptions) {
    if (!batch.batched()) {
      if (kept != null && kept.totalBytes > MOST_BYTES) {
        forget();
      }
      latest = new Event(seeded ? lasting : kept, Kind.RESET, Header.NO_TAIL, request.tail());
      latest.chance = Chance.of(batch.instance(0));
      latest.seeded = seeded;
      kept = seeded ? latest : kept;
      if (hasOptions) {
        markLasting();
      }
    }
  }

  void recordStep(Request request) {
    if (!batch.batched()) {
      byte[] frame = new byte[request.frame().capacity()];
      request.frame().get(0, frame);
      append(request, frame);
    }
  }

  /** Also one that will throw, since it may change something first. */
  void recordCall(Request request, String name) {
    if (!batch.batched()
        && ExposedMethods.mayChange(batch.instance(0).runner.environment(), name)) {
      append(request, Header.NO_TAIL);
      markLasting();
    }
  }

  private void append(Request request, byte[] frame) {
    if (latest == null || !latest.isGap()) {
      latest = new Event(latest, request.kind(), frame, request.tail());
      latest = latest.episodeBytes > MOST_BYTES ? gap() : latest;
    }
  }

  private void markLasting() {
    lasting = latest.isGap() ? gap() : latest;
    lasting.lasting = true;
    kept = lasting;
  }

  private static Event gap() {
    Event gap = new Event(null, null, Header.NO_TAIL, Header.NO_TAIL);
    gap.lasting = true;
    return gap;
  }

  Event latest() {
    return latest;
  }

  /** Whether the instance has had just the kept requests that it had when an episode began. */
  boolean isUnchangedSince(Event reset) {
    return reset.seeded
        ? lasting == findBack(reset, event -> event.lasting)
        : kept == findBack(reset, Event::isKept);
  }

  private static Event findBack(Event from, Predicate<Event> wanted) {
    Event event = from;
    while (event != null && !wanted.test(event)) {
      event = event.previous;
    }
    return event;
  }

  /** The events up to one, in order: from its episode's reset, or else from the very first. */
  static Deque<Event> upTo(Event last, boolean episodeOnly) {
    Deque<Event> events = new ArrayDeque<>();
    for (Event event = last; event != null; event = event.previous) {
      events.push(event);
      if (episodeOnly && event.kind == Kind.RESET) {
        break;
      }
    }
    return events;
  }

  /** Goes on from an event, to whose state the instance has been brought. */
  void rewindTo(Event event) {
    latest = event;
    kept = findBack(event, Event::isKept);
    lasting = findBack(kept, each -> each.lasting);
  }

  /** For a state that no recorded requests lead to. */
  void forget() {
    rewindTo(gap());
  }
}
