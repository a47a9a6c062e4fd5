package eu.iv4xr.rl.environment.multi;

import java.util.Map;

/**
 * What a reset or a step gives all agents together.
 *
 * @param agents by name, those that are active and those that this step ended
 * @param turn who moves next; null if the agents move at once
 * @param globalState null if the environment has none
 */
public record Situation<O>(Map<String, View<O>> agents, String turn, Object globalState) {
  /**
   * One agent's share.
   *
   * @param mask null for an agent without masks
   * @param encoded internal: the observation as Python gets it, or null if it has yet to be encoded
   */
  public record View<O>(
      O observation,
      boolean[] mask,
      double reward,
      boolean terminated,
      boolean truncated,
      Object encoded) {
    public View(
        O observation, boolean[] mask, double reward, boolean terminated, boolean truncated) {
      this(observation, mask, reward, terminated, truncated, null);
    }
  }

  /** The view of an agent that is in {@link #agents}. */
  public View<O> of(String agent) {
    View<O> view = agents.get(agent);
    if (view == null) {
      throw new IllegalArgumentException("'" + agent + "' is not among " + agents.keySet());
    }
    return view;
  }
}
