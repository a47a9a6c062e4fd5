package eu.iv4xr.rl.environment.check;

/** One thing that is wrong with an environment, in plain words. */
public record Finding(Kind kind, String message) {
  /** What sort of fault it is. A report holds the first of each. */
  public enum Kind {
    OBSERVATION_OUTSIDE_SPACE,
    OBSERVATION_CHANGED,
    REWARD_NOT_FINITE,
    NO_ACTION_ALLOWED,
    EXCEPTION,
    BROKEN_INVARIANT,
    SEED_NOT_REPRODUCIBLE,
    STATE_LEAKS_ACROSS_RESETS,
    INSTANCES_INTERFERE,
    HANG,
    /** The time ran out before every check had been made once. */
    UNFINISHED
  }
}
