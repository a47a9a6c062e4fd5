package bench;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.List;
import java.util.Map;

/**
 * What a user of JPype writes around one of the {@link Shapes}: a result object, and typed calls.
 */
public final class ShapePeer {
  public static final class Result {
    public float[] floats;
    public String text;
    public Map<?, ?> map;
    public float[][] rows;
    public float[][] edges;
    public int[] links;
    public Map<String, ?> info;
    public boolean[] mask;
    public double reward;
    public boolean terminated;
    public boolean truncated;
  }

  private final EnvironmentRunner<Object, Object> runner;

  public ShapePeer(String className) {
    runner = new Peer(className, Map.of()).runner;
  }

  public Result reset() {
    return result(new Step<>(runner.reset(), 0, false));
  }

  public Result step(int action) {
    return result(runner.stepUnchecked(action));
  }

  public Result stepInts(int[] action) {
    return result(runner.stepUnchecked(action));
  }

  public Result stepFloats(float[] action) {
    return result(runner.stepUnchecked(action));
  }

  public Result stepOrder(int gear, float[] pedals) {
    return result(runner.stepUnchecked(new Shapes.DictAction.Order(gear, pedals)));
  }

  public Snapshot snapshot() {
    return runner.snapshot(runner.environment().snapshot());
  }

  private Result result(Step<Object> step) {
    Result result = new Result();
    Object observation = step.observation();
    if (observation instanceof float[] floats) {
      result.floats = floats;
    } else if (observation instanceof String text) {
      result.text = text;
    } else if (observation instanceof Map<?, ?> map) {
      result.map = map;
    } else if (observation instanceof List<?> rows) {
      result.rows = rows.toArray(new float[0][]);
    } else if (observation instanceof Graph<?, ?> graph) {
      result.rows = graph.nodes().toArray(new float[0][]);
      result.edges = graph.edges().toArray(new float[0][]);
      result.links = graph.links();
    }
    result.info = runner.environment().info();
    result.mask = runner.environment().actionMask();
    result.reward = step.reward();
    result.terminated = step.terminated();
    result.truncated = step.truncated();
    return result;
  }
}
