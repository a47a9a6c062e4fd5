import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.random.RandomGenerator;

/** A discrete-event simulation of a help desk's day, in minutes. It knows nothing of learning. */
public final class HelpDesk {
  /** A kind of ticket, with the cost of each minute that one waits. */
  public enum Kind {
    OUTAGE(16, 4),
    INSTALL(20, 1),
    PASSWORD(5, 1);

    final double minutesApart;
    final double costOfWaiting;

    Kind(double minutesApart, double costOfWaiting) {
      this.minutesApart = minutesApart;
      this.costOfWaiting = costOfWaiting;
    }
  }

  /** A clerk, with the mean minutes for each kind of ticket: 0 for a kind beyond them. */
  public enum Clerk {
    SENIOR(8, 12, 2),
    JUNIOR(0, 16, 3);

    private final double[] minutes;

    Clerk(double... minutes) {
      this.minutes = minutes;
    }
  }

  /** Asked whenever a clerk is free and there is a ticket that they can take. */
  public interface Dispatcher {
    /**
     * The queue to serve. A clerk who is given one that they cannot take looks again in a minute.
     */
    Kind choose(Clerk clerk);
  }

  private record Event(double time, Runnable effect) {}

  public static final double DAY = 480;

  private final RandomGenerator random;
  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingDouble(Event::time));
  private final List<Deque<Double>> queues = new ArrayList<>();
  private final Kind[] serving = new Kind[Clerk.values().length];
  private double now;
  private double cost;

  public HelpDesk(RandomGenerator random) {
    this.random = random;
    for (Kind kind : Kind.values()) {
      Deque<Double> queue = new ArrayDeque<>();
      queues.add(queue);
      // The day opens on one ticket of each kind.
      for (double time = 0; time < DAY; time += kind.minutesApart * random.nextExponential()) {
        events.add(new Event(time, () -> queue.add(now)));
      }
    }
    events.add(new Event(DAY, () -> {}));
  }

  public void runDay(Dispatcher dispatcher) {
    while (now < DAY) {
      Event event = events.remove();
      for (Kind kind : Kind.values()) {
        cost += (event.time() - now) * waiting(kind) * kind.costOfWaiting;
      }
      now = event.time();
      event.effect().run();
      for (Clerk clerk : Clerk.values()) {
        if (serving(clerk) == null
            && Arrays.stream(Kind.values()).anyMatch(kind -> canTake(clerk, kind))) {
          serve(clerk, dispatcher.choose(clerk));
        }
      }
    }
  }

  private void serve(Clerk clerk, Kind kind) {
    if (!canTake(clerk, kind)) {
      events.add(new Event(now + 1, () -> {}));
      return;
    }
    queues.get(kind.ordinal()).remove();
    serving[clerk.ordinal()] = kind;
    double minutes = clerk.minutes[kind.ordinal()] * random.nextExponential();
    events.add(new Event(now + minutes, () -> serving[clerk.ordinal()] = null));
  }

  public boolean canTake(Clerk clerk, Kind kind) {
    return waiting(kind) > 0 && clerk.minutes[kind.ordinal()] > 0;
  }

  public int waiting(Kind kind) {
    return queues.get(kind.ordinal()).size();
  }

  /** How long the first ticket of a queue has waited; 0 if there is none. */
  public double longestWait(Kind kind) {
    return waiting(kind) == 0 ? 0 : now - queues.get(kind.ordinal()).element();
  }

  /** Null for a clerk who is free. */
  public Kind serving(Clerk clerk) {
    return serving[clerk.ordinal()];
  }

  public double now() {
    return now;
  }

  /** Of all the waiting so far. */
  public double cost() {
    return cost;
  }
}
