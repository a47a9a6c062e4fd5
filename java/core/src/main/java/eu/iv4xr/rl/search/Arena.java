package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.testing.episodes.Episode;
import eu.iv4xr.rl.search.findings.Fault;
import eu.iv4xr.rl.search.findings.Script;
import eu.iv4xr.rl.search.findings.Sighting;
import java.io.Serializable;
import java.util.List;

/** Where the system runs: in this JVM, or in another that may crash. */
interface Arena extends AutoCloseable {
  /**
   * What has happened since the last one.
   *
   * @param seconds since this call's first instance was ready
   * @param coverage all that this JVM has reached, for JaCoCo; null if there is no news
   */
  record Progress(
      double seconds, long steps, long episodes, List<Sighting> sightings, byte[] coverage)
      implements Serializable {}

  /**
   * @param ending null if no fault came
   * @param frame the last picture, if it was asked for
   */
  record Outcome(Sighting ending, Object frame) implements Serializable {
    /** The actions that were taken, if they ended in this fault; else null. */
    Episode endingIn(Fault fault) {
      return ending != null && fault.matches(ending.fault()) ? ending.suspects().get(0) : null;
    }
  }

  /**
   * How to play an episode.
   *
   * @param patient whether to wait long for the system's other threads
   */
  record Care(boolean patient, boolean pictures) implements Serializable {
    static Care of(Fault fault, boolean pictures) {
      return new Care(fault.kind() == Fault.Kind.UNCAUGHT, pictures);
    }
  }

  /** Gets news now and then, and returns how many seconds are left. With none, the work ends. */
  interface Listener<T> {
    double hear(T news);
  }

  /** Searches until the listener ends it, or a fault that is fatal does. */
  void search(long seed, int instances, Listener<Progress> listener);

  Outcome play(Episode episode, Care care);

  /** Returns false if a fatal fault cut it short. The listener gets the best episode so far. */
  boolean shrink(Fault fault, Episode failing, Listener<Episode> listener);

  Script describe(Episode episode);

  /** Whether a hang or a crash leaves nothing behind, so that more may be risked. */
  boolean outlivesFatalFaults();

  /** Ends every instance. The next call starts afresh, with nothing left of earlier episodes. */
  @Override
  void close();
}
