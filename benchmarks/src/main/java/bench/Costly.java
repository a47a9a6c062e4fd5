package bench;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.concurrent.locks.LockSupport;

/** A step that computes, or sleeps, for a set time. */
public final class Costly extends RLEnvironment<float[], Integer> {
  /**
   * @param rounds of a dependent multiplication, so that a descheduled thread makes no progress
   */
  public record Config(int rounds, int sleepMillis) {}

  private final Config config;
  private final float[] observation = new float[1];
  private long state = 1;

  public Costly(Config config) {
    super(RLSpace.box(0, 1, 1), RLSpace.discrete(2));
    this.config = config;
  }

  @Override
  public float[] reset(ResetOptions options) {
    return observation;
  }

  @Override
  public Step<float[]> step(Integer action) {
    long mixed = state;
    for (int i = 0; i < config.rounds(); i++) {
      mixed = (mixed ^ (mixed >>> 29)) * 0x9E3779B97F4A7C15L;
    }
    state = mixed;
    if (config.sleepMillis() > 0) {
      LockSupport.parkNanos(config.sleepMillis() * 1_000_000L);
    }
    observation[0] = mixed & 1;
    return new Step<>(observation, 0, false);
  }
}
