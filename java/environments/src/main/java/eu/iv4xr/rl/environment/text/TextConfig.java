package eu.iv4xr.rl.environment.text;

/**
 * The config that every text gym takes.
 *
 * @param stepPenalty taken from an answer's reward for each step so far
 * @param normalizeRewards whether rewards are clamped to [0, 1]
 * @param successThreshold the score that ends an episode
 * @param dataSource a task's id or a list of them, as text or integers; null for all tasks. It is
 *     never a path: clients choose it.
 */
public record TextConfig(
    int maxSteps,
    double rewardScale,
    double stepPenalty,
    boolean normalizeRewards,
    double successThreshold,
    DataMode dataMode,
    Object dataSource) {

  /** How a reset chooses among the tasks of {@code dataSource}. */
  public enum DataMode {
    RANDOM,
    SINGLE,
    /** Each in turn, over and over. A seeded reset goes back to the first. */
    LIST
  }

  public TextConfig {
    require(maxSteps >= 1, "max_steps", maxSteps, "at least 1");
    require(Double.isFinite(rewardScale), "reward_scale", rewardScale, "finite");
    require(Double.isFinite(stepPenalty), "step_penalty", stepPenalty, "finite");
    require(
        successThreshold > 0 && successThreshold <= 1,
        "success_threshold",
        successThreshold,
        "above 0 and at most 1");
  }

  public TextConfig() {
    this(20, 1, 0, true, 0.8, DataMode.RANDOM, null);
  }

  private static void require(boolean met, String key, Object value, String rule) {
    if (!met) {
      throw new IllegalArgumentException(key + " is " + value + "; it must be " + rule);
    }
  }

  /** The reward of an answer that raised the best score by {@code gain}. */
  double reward(double gain, long stepCount) {
    double reward = gain * rewardScale - stepPenalty * (double) stepCount;
    return normalizeRewards ? Math.max(0, Math.min(1, reward)) : reward;
  }
}
