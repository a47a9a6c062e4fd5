package eu.iv4xr.rl.search.findings;

import eu.iv4xr.rl.environment.testing.episodes.Episode;
import java.util.List;

/** A fault, and the shortest episode that is known to end in it. A search refines it in place. */
public final class Finding {
  private final Fault fault;
  private final double seconds;
  private final Sighting all;
  private Episode episode;
  private Script script;
  private Sighting telling;

  private int replays;
  private int reproduced;
  private Object frame;
  private String trace = "";
  private String test = "";

  /**
   * @param seconds how long the search had run when it first met the fault
   */
  public Finding(Sighting first, double seconds) {
    this.fault = first.fault();
    this.seconds = seconds;
    all = first;
    episode = first.suspects().get(0);
    telling = first;
  }

  /** Counts more sightings, and takes their episode if it is shorter. */
  public void add(Sighting more) {
    shorten(all.merge(more).suspects().get(0));
  }

  public void shorten(Episode shorter) {
    episode = shorter;
    script = null;
  }

  /**
   * Counts a replay.
   *
   * @param ending the fault that it ended in, or null
   */
  public void countReplay(Sighting ending) {
    replays++;
    if (ending != null && fault.matches(ending.fault())) {
      telling = reproduced++ == 0 ? ending : telling;
    }
  }

  public void describe(Script words) {
    script = words;
  }

  public void show(Object picture) {
    frame = picture;
  }

  public void traceIn(String path) {
    trace = path;
  }

  void testIn(String path) {
    test = path;
  }

  public Fault fault() {
    return fault;
  }

  public Evidence evidence() {
    return telling.evidence();
  }

  /** What the system threw; null for a hang or a crash, and where it ran in another JVM. */
  public Throwable cause() {
    return telling.cause();
  }

  public Episode episode() {
    return episode;
  }

  /** The episodes that may have led to the fault, the likeliest first. */
  public List<Episode> suspects() {
    return all.suspects();
  }

  /** Null until the episode has been described. */
  public Script script() {
    return script;
  }

  /** Each step in words. */
  public List<String> steps() {
    return script == null
        ? episode.actions().stream().map(String::valueOf).toList()
        : script.words();
  }

  /** How long the search had run when it first met the fault. */
  public double seconds() {
    return seconds;
  }

  public long sightings() {
    return all.count();
  }

  /** 0 if the search was stopped before them. */
  public int replays() {
    return replays;
  }

  /** How many of the replays ended in the fault. */
  public int reproduced() {
    return reproduced;
  }

  public boolean flaky() {
    return reproduced < replays;
  }

  /** The last picture, as the bytes of a PNG or as text; or null. */
  public Object frame() {
    return frame;
  }

  /** A path inside the report's folder, or empty. */
  public String trace() {
    return trace;
  }

  /** A path inside the report's folder, or empty. */
  public String test() {
    return test;
  }
}
