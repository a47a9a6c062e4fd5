package bench;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.grid.GridWorld;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One environment for a trainer over JPype. Java flattens each observation into floats. */
public final class TrainingPeer {
  public static final class Result {
    public float[] observation;
    public boolean[] mask;
    public double reward;
    public boolean terminated;
    public boolean truncated;
  }

  private final EnvironmentRunner<Object, Object> runner;
  private final int width;

  public TrainingPeer(String className, Map<String, Object> config, int width) {
    runner = new Peer(className, config).runner;
    this.width = width;
  }

  public Result reset() {
    return result(new Step<>(runner.reset(), 0, false));
  }

  public Result reset(long seed) {
    return result(new Step<>(runner.reset(seed), 0, false));
  }

  public Result choose(int action) {
    return result(runner.stepUnchecked(decoded(runner.environment().actionSpace(), action)));
  }

  public Result steer(float[] action) {
    return result(runner.stepUnchecked(decoded(runner.environment().actionSpace(), action)));
  }

  private Result result(Step<Object> step) {
    Result result = new Result();
    result.observation = new float[width];
    Object seen = encoded(runner.environment().observationSpace(), step.observation());
    int column = 0;
    for (Object array : arrays(seen)) {
      for (int i = 0; i < Array.getLength(array); i++) {
        result.observation[column++] = (float) Array.getDouble(array, i);
      }
    }
    result.mask = runner.actionMask();
    result.reward = step.reward();
    result.terminated = step.terminated();
    result.truncated = step.truncated();
    return result;
  }

  private static Iterable<?> arrays(Object observation) {
    if (observation instanceof GridWorld.Observation grid) {
      return List.of(grid.agent(), grid.target());
    }
    return observation instanceof Map<?, ?> parts
        ? new TreeMap<>(parts).values()
        : List.of(observation);
  }

  @SuppressWarnings("unchecked")
  private static Object decoded(RLSpace<?> space, Object value) {
    return space instanceof MappedSpace<?, ?> mapped
        ? ((MappedSpace<Object, ?>) mapped).decode().apply(decoded(mapped.base(), value))
        : value;
  }

  @SuppressWarnings("unchecked")
  private static Object encoded(RLSpace<?> space, Object value) {
    return space instanceof MappedSpace<?, ?> mapped
        ? encoded(mapped.base(), ((MappedSpace<?, Object>) mapped).encode().apply(value))
        : value;
  }
}
