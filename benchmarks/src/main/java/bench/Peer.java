package bench;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.grid.GridWorld;
import eu.iv4xr.rl.environment.reflect.Binding;
import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** What a user of JPype or Py4J writes in Java around one environment. It checks nothing. */
public final class Peer {
  /** The result object, with fields of the types that spare JPype a look at the value. */
  public static final class Result {
    public float[] floats;
    public byte[] bytes;
    public long[] agent;
    public long[] target;
    public double distance;
    public double reward;
    public boolean terminated;
    public boolean truncated;
  }

  final EnvironmentRunner<Object, Object> runner;
  private ByteBuffer buffer = ByteBuffer.allocate(26).order(ByteOrder.LITTLE_ENDIAN);

  @SuppressWarnings("unchecked")
  public Peer(String className, Map<String, Object> config) {
    Object made = Reflection.call(() -> create(Class.forName(className), config));
    runner = new EnvironmentRunner<>((RLEnvironment<Object, Object>) made);
  }

  private static Object create(Class<?> type, Map<String, Object> config)
      throws ReflectiveOperationException {
    for (Constructor<?> constructor : type.getConstructors()) {
      if (constructor.getParameterCount() == 1 && constructor.getParameterTypes()[0].isRecord()) {
        return constructor.newInstance(
            Binding.toRecord(constructor.getParameterTypes()[0], config));
      }
    }
    return type.getConstructor().newInstance();
  }

  public Result reset() {
    return result(new Step<>(runner.reset(), 0, false));
  }

  public Result step(int action) {
    return result(runner.stepUnchecked(action));
  }

  private Result result(Step<Object> step) {
    Result result = new Result();
    if (step.observation() instanceof float[] floats) {
      result.floats = floats;
    } else if (step.observation() instanceof byte[] bytes) {
      result.bytes = bytes;
    } else if (step.observation() instanceof GridWorld.Observation grid) {
      result.agent = grid.agent();
      result.target = grid.target();
      result.distance = (Double) runner.info().get("distance");
    }
    result.reward = step.reward();
    result.terminated = step.terminated();
    result.truncated = step.truncated();
    return result;
  }

  /** Makes the hand-tuned calls below write four floats, a double and two flags here. */
  public void share(ByteBuffer direct) {
    buffer = direct.order(ByteOrder.LITTLE_ENDIAN);
  }

  /** A negative action resets. */
  public void stepInto(int action) {
    Step<Object> step =
        action < 0 ? new Step<>(runner.reset(), 0, false) : runner.stepUnchecked(action);
    buffer.clear();
    for (float value : (float[]) step.observation()) {
      buffer.putFloat(value);
    }
    buffer.putDouble(step.reward());
    buffer.put((byte) (step.terminated() ? 1 : 0)).put((byte) (step.truncated() ? 1 : 0));
  }

  public byte[] stepBytes(int action) {
    stepInto(action);
    return buffer.array();
  }
}
