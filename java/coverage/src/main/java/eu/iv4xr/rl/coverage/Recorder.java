package eu.iv4xr.rl.coverage;

import eu.iv4xr.rl.environment.generic.Snapshot;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The probes of one instance, over one episode. */
final class Recorder {
  /**
   * @param live what the class's code writes to; a running method holds on to it
   * @param counted the part of {@code live} that {@link #collect} has seen
   */
  private record Part(MeasuredClass measured, boolean[] live, boolean[] counted) {}

  private volatile boolean[][] byClass = new boolean[0][];
  private volatile Part[] parts = new Part[0];

  /** What the latest {@link #collect} found: a part's index in the high half, and a probe. */
  private long[] fresh = new long[16];

  private int freshCount;
  private long landmark;

  boolean[] probes(int index) {
    boolean[][] known = byClass;
    boolean[] probes = index < known.length ? known[index] : null;
    return probes == null ? add(index) : probes;
  }

  private synchronized boolean[] add(int index) {
    boolean[][] known = index < byClass.length ? byClass : Arrays.copyOf(byClass, 2 * index + 1);
    if (known[index] == null) {
      MeasuredClass measured = Probes.CLASSES.get(index);
      known[index] = new boolean[measured.total.length];
      Part[] more = Arrays.copyOf(parts, parts.length + 1);
      more[parts.length] = new Part(measured, known[index], new boolean[measured.total.length]);
      parts = more;
      byClass = known;
    }
    return known[index];
  }

  /** Finds the probes that were reached since the last call, and not before in this episode. */
  void collect() {
    freshCount = 0;
    landmark = 0;
    int latest = 0;
    Part[] all = parts;
    for (int i = 0; i < all.length; i++) {
      Part part = all[i];
      for (int probe = nextFresh(part, 0); probe >= 0; probe = nextFresh(part, probe + 1)) {
        part.counted[probe] = true;
        if (freshCount == fresh.length) {
          fresh = Arrays.copyOf(fresh, 2 * freshCount);
        }
        fresh[freshCount++] = (long) i << Integer.SIZE | probe;
        int discovered = part.measured.reach(probe);
        if (discovered > latest) {
          latest = discovered;
          landmark = part.measured.id + probe;
        }
      }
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

  /** Of the fresh probes, the one that this JVM discovered last, as any JVM names it; or 0. */
  long landmark() {
    return landmark;
  }

  List<String> freshPlaces() {
    Set<String> places = new LinkedHashSet<>();
    for (int i = 0; i < freshCount; i++) {
      places.add(parts[(int) (fresh[i] >> Integer.SIZE)].measured.place((int) fresh[i]));
    }
    return List.copyOf(places);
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
    List<boolean[]> saved = Arrays.stream(parts).map(part -> part.counted.clone()).toList();
    return () -> {
      clear();
      for (int i = 0; i < saved.size(); i++) {
        System.arraycopy(saved.get(i), 0, parts[i].live, 0, saved.get(i).length);
        System.arraycopy(saved.get(i), 0, parts[i].counted, 0, saved.get(i).length);
      }
    };
  }
}
