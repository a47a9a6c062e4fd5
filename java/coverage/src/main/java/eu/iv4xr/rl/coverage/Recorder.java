package eu.iv4xr.rl.coverage;

import eu.iv4xr.rl.environment.generic.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The probes of one instance, over one episode. */
final class Recorder {
  /** One class's probes. */
  private static final class Part {
    final MeasuredClass measured;

    /** What the class's code writes to. A running method holds on to it. */
    final boolean[] live;

    /** The part of {@code live} that {@link #collect} has seen. */
    final boolean[] counted;

    /** The list of parts that the current call has entered. */
    Part next;

    boolean entered;

    Part(MeasuredClass measured) {
      this.measured = measured;
      live = new boolean[measured.total.length];
      counted = new boolean[live.length];
    }
  }

  private record Probe(MeasuredClass measured, int number) {}

  private final List<Part> parts = new CopyOnWriteArrayList<>();
  private final List<Probe> fresh = new ArrayList<>();
  private volatile Part[] byClass = new Part[0];
  private Part entered;

  /** Once a thread of the instance's own has run, any class may have, so all are looked at. */
  private volatile boolean threaded;

  private int freshCount;

  /**
   * @param calling whether this is the thread that called the instance, and not one of its own
   */
  boolean[] probes(int index, boolean calling) {
    Part[] known = byClass;
    Part part = index < known.length && known[index] != null ? known[index] : add(index);
    if (calling && !part.entered) {
      part.entered = true;
      part.next = entered;
      entered = part;
    } else if (!calling && !threaded) {
      threaded = true;
    }
    return part.live;
  }

  private synchronized Part add(int index) {
    Part[] known = index < byClass.length ? byClass : Arrays.copyOf(byClass, 2 * index + 1);
    if (known[index] == null) {
      known[index] = new Part(Probes.CLASSES.get(index));
      parts.add(known[index]);
      byClass = known;
    }
    return known[index];
  }

  /** Finds the probes that were reached since the last call, and not before in this episode. */
  void collect() {
    if (freshCount > 0) {
      fresh.clear();
      freshCount = 0;
    }
    for (; entered != null; entered = entered.next) {
      entered.entered = false;
      collect(entered);
    }
    if (threaded) {
      parts.forEach(this::collect);
    }
  }

  private void collect(Part part) {
    for (int probe = nextFresh(part, 0); probe >= 0; probe = nextFresh(part, probe + 1)) {
      part.counted[probe] = true;
      fresh.add(new Probe(part.measured, probe));
      freshCount++;
      part.measured.total[probe] = true;
    }
  }

  private static int nextFresh(Part part, int from) {
    int end = part.live.length;
    int offset = Arrays.mismatch(part.live, from, end, part.counted, from, end);
    return offset < 0 ? -1 : from + offset;
  }

  int freshCount() {
    return freshCount;
  }

  List<String> freshPlaces() {
    return fresh.stream().map(probe -> probe.measured.place(probe.number)).distinct().toList();
  }

  /** Starts an episode. What the instance's threads did since its last step still counts in all. */
  void clear() {
    collect();
    for (Part part : parts) {
      Arrays.fill(part.live, false);
      Arrays.fill(part.counted, false);
    }
  }

  Snapshot snapshot() {
    List<boolean[]> saved = parts.stream().map(part -> part.counted.clone()).toList();
    return () -> {
      clear();
      for (int i = 0; i < saved.size(); i++) {
        System.arraycopy(saved.get(i), 0, parts.get(i).live, 0, saved.get(i).length);
        System.arraycopy(saved.get(i), 0, parts.get(i).counted, 0, saved.get(i).length);
      }
    };
  }
}
