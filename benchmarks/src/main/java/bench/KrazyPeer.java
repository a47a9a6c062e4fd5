package bench;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.krazy.KrazyWorld;
import java.util.Map;

/** What a user of JPype writes around KrazyWorld, or a batch of them, to get its info too. */
public final class KrazyPeer {
  public static final class Result {
    public byte[] observation;
    public double reward;
    public boolean terminated;
    public boolean truncated;
    public double energy;
    public int goalsLeft;
  }

  public static final class Batch {
    public byte[][] observations;
    public double[] rewards;
    public boolean[] terminated;
    public boolean[] truncated;
    public double[] energy;
    public long[] goalsLeft;
  }

  private final Peer[] peers;
  private final Batch batch = new Batch();

  public KrazyPeer(Map<String, Object> config, int size) {
    peers = new Peer[size];
    for (int i = 0; i < size; i++) {
      peers[i] = new Peer(KrazyWorld.class.getName(), config);
      peers[i].runner.reset(i);
    }
    batch.observations = new byte[size][];
    batch.rewards = new double[size];
    batch.terminated = new boolean[size];
    batch.truncated = new boolean[size];
    batch.energy = new double[size];
    batch.goalsLeft = new long[size];
  }

  public Result reset() {
    return advance(peers[0].runner, true, 0);
  }

  public Result step(int action) {
    return advance(peers[0].runner, false, action);
  }

  /** With next-step autoreset. */
  public Batch stepAll(long[] actions) {
    for (int i = 0; i < peers.length; i++) {
      boolean ended = batch.terminated[i] || batch.truncated[i];
      Result result = advance(peers[i].runner, ended, (int) actions[i]);
      batch.observations[i] = result.observation;
      batch.rewards[i] = result.reward;
      batch.terminated[i] = result.terminated;
      batch.truncated[i] = result.truncated;
      batch.energy[i] = result.energy;
      batch.goalsLeft[i] = result.goalsLeft;
    }
    return batch;
  }

  private static Result advance(
      EnvironmentRunner<Object, Object> runner, boolean reset, int action) {
    Step<Object> step = reset ? new Step<>(runner.reset(), 0, false) : runner.stepUnchecked(action);
    Map<String, ?> info = runner.info();
    Result result = new Result();
    result.observation = (byte[]) step.observation();
    result.reward = step.reward();
    result.terminated = step.terminated();
    result.truncated = step.truncated();
    result.energy = (Double) info.get("energy");
    result.goalsLeft = (Integer) info.get("goals_left");
    return result;
  }
}
