package bench;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.grid.GridWorld;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** What a user of JPype or Py4J writes in Java around a batch: one loop, next-step autoreset. */
public final class BatchPeer {
  /** Arrays back, with a row for each instance's observation. */
  public static final class Result {
    public float[][] floats;
    public byte[][] bytes;
    public long[][] agents;
    public long[][] targets;
    public double[] distances;
    public float[] flatFloats;
    public double[] rewards;
    public boolean[] terminated;
    public boolean[] truncated;
  }

  private final Peer[] peers;
  private final Result result = new Result();
  private ByteBuffer actions;
  private ByteBuffer out;
  private int position;

  public BatchPeer(String className, Map<String, Object> config, int size) {
    peers = new Peer[size];
    for (int i = 0; i < size; i++) {
      peers[i] = new Peer(className, config);
      peers[i].runner.reset(i);
    }
    result.floats = new float[size][];
    result.bytes = new byte[size][];
    result.agents = new long[size][];
    result.targets = new long[size][];
    result.distances = new double[size];
    result.flatFloats = new float[4 * size];
    result.rewards = new double[size];
    result.terminated = new boolean[size];
    result.truncated = new boolean[size];
    share(null, ByteBuffer.allocate(26 * size));
  }

  private Step<Object> advance(int row, long action) {
    EnvironmentRunner<Object, Object> runner = peers[row].runner;
    return runner.phase() == EnvironmentRunner.Phase.ENDED
        ? new Step<>(runner.reset(), 0, false)
        : runner.stepUnchecked((int) action);
  }

  public Result step(long[] chosen) {
    for (int i = 0; i < peers.length; i++) {
      Step<Object> step = advance(i, chosen[i]);
      if (step.observation() instanceof float[] floats) {
        result.floats[i] = floats;
      } else if (step.observation() instanceof byte[] bytes) {
        result.bytes[i] = bytes;
      } else if (step.observation() instanceof GridWorld.Observation grid) {
        result.agents[i] = grid.agent();
        result.targets[i] = grid.target();
        result.distances[i] = (Double) peers[i].runner.info().get("distance");
      }
      result.rewards[i] = step.reward();
      result.terminated[i] = step.terminated();
      result.truncated[i] = step.truncated();
    }
    return result;
  }

  /** As {@link #step}, with observations of four floats in one array. */
  public Result stepFlat(long[] chosen) {
    step(chosen);
    for (int i = 0; i < peers.length; i++) {
      System.arraycopy(result.floats[i], 0, result.flatFloats, 4 * i, 4);
    }
    return result;
  }

  /** Seconds for so many batches, which go round the script's rows, with no bridge at all. */
  public double plainLoop(long[][] script, int batches) {
    long started = System.nanoTime();
    for (int batch = 0; batch < batches; batch++) {
      step(script[position]);
      position = (position + 1) % script.length;
    }
    return (System.nanoTime() - started) * 1e-9;
  }

  /** The buffers of the hand-tuned calls: a byte for each action in, and four columns out. */
  public void share(ByteBuffer actionBytes, ByteBuffer columns) {
    actions = actionBytes;
    out = columns.order(ByteOrder.LITTLE_ENDIAN);
  }

  public void stepInto() {
    int size = peers.length;
    for (int i = 0; i < size; i++) {
      Step<Object> step = advance(i, actions.get(i));
      float[] observation = (float[]) step.observation();
      for (int j = 0; j < 4; j++) {
        out.putFloat(16 * i + 4 * j, observation[j]);
      }
      out.putDouble(16 * size + 8 * i, step.reward());
      out.put(24 * size + i, (byte) (step.terminated() ? 1 : 0));
      out.put(25 * size + i, (byte) (step.truncated() ? 1 : 0));
    }
  }

  public byte[] stepBytes(byte[] chosen) {
    actions = ByteBuffer.wrap(chosen);
    stepInto();
    return out.array();
  }
}
