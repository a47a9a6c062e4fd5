package eu.iv4xr.rl.environment.testing.episodes;

import java.io.Serializable;
import java.util.List;

/**
 * A seed and the actions that follow it.
 *
 * @param actions in the plain form of {@link ActionForm}, which needs none of the system's classes
 */
public record Episode(long seed, List<Object> actions) implements Serializable {
  public int length() {
    return actions.size();
  }

  /** The same seed with other actions. */
  public Episode with(List<Object> others) {
    return new Episode(seed, others);
  }
}
