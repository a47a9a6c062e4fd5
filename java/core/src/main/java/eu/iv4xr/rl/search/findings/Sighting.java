package eu.iv4xr.rl.search.findings;

import eu.iv4xr.rl.environment.testing.episodes.Episode;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** One or more meetings with a fault. */
public final class Sighting implements Serializable {
  private static final long serialVersionUID = 1;

  /** For a thread that instances share, where any of them may be to blame. */
  private static final int MOST_SUSPECTS = 64;

  private final Fault fault;
  private final ArrayList<Episode> suspects;
  private final double seconds;
  private final transient Throwable cause;
  private Evidence evidence;
  private long count = 1;

  /**
   * @param suspects the episode that ended in the fault, or all that may have caused it
   * @param seconds how long its search had run
   * @param cause null if nothing was thrown
   * @param evidence null to take it from the cause, which is done only if it is asked for
   */
  public Sighting(
      Fault fault, List<Episode> suspects, double seconds, Throwable cause, Evidence evidence) {
    this.fault = fault;
    this.suspects = new ArrayList<>(suspects);
    this.seconds = seconds;
    this.cause = cause;
    this.evidence = evidence;
  }

  /** Takes in a later sighting of the same fault. */
  public Sighting merge(Sighting later) {
    count += later.count;
    if (later.suspects.get(0).length() < suspects.get(0).length()) {
      suspects.addAll(0, later.suspects);
    } else if (fault.kind() == Fault.Kind.UNCAUGHT && suspects.size() < MOST_SUSPECTS) {
      suspects.addAll(later.suspects);
    }
    return this;
  }

  public Fault fault() {
    return fault;
  }

  public List<Episode> suspects() {
    return suspects;
  }

  public double seconds() {
    return seconds;
  }

  public long count() {
    return count;
  }

  public Throwable cause() {
    return cause;
  }

  public Evidence evidence() {
    if (evidence == null) {
      evidence = Evidence.of(cause);
    }
    return evidence;
  }

  /** The exception stays behind, as its class may be the system's. */
  private void writeObject(ObjectOutputStream out) throws IOException {
    evidence = evidence();
    out.defaultWriteObject();
  }
}
