package eu.iv4xr.rl.search;

import eu.iv4xr.rl.search.findings.Fault;
import eu.iv4xr.rl.search.findings.Sighting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** What the instances of one search have done since it was last asked. It is thread-safe. */
final class Tally {
  /** Released when there is something that should not wait. */
  final Semaphore news = new Semaphore(0);

  final List<Guide.Discovery> discoveries = Collections.synchronizedList(new ArrayList<>());
  volatile boolean stopped;

  private final Map<Fault, Sighting> sightings = new LinkedHashMap<>();
  private final Set<Fault> known = new LinkedHashSet<>();
  private final AtomicLong steps = new AtomicLong();
  private final AtomicLong episodes = new AtomicLong();
  private final AtomicReference<Long> started = new AtomicReference<>();

  /** The clock runs from when the first instance is ready. */
  void start() {
    started.compareAndSet(null, System.nanoTime());
  }

  boolean hasStarted() {
    return started.get() != null;
  }

  double seconds() {
    return hasStarted() ? (System.nanoTime() - started.get()) / 1e9 : 0;
  }

  void countEpisode(int length) {
    steps.addAndGet(length);
    episodes.incrementAndGet();
  }

  /** Returns whether its fault is new. */
  synchronized boolean add(Sighting sighting) {
    Fault fault = sighting.fault();
    boolean isNew = !known.contains(fault);
    if (isNew && known.stream().anyMatch(each -> each.matches(fault))) {
      return false;
    }
    sightings.merge(fault, sighting, Sighting::merge);
    if (isNew) {
      known.add(fault);
      news.release();
    }
    return isNew;
  }

  synchronized Arena.Progress take(byte[] coverage) {
    List<Sighting> taken = new ArrayList<>(sightings.values());
    sightings.clear();
    return new Arena.Progress(
        seconds(), steps.getAndSet(0), episodes.getAndSet(0), taken, coverage);
  }
}
