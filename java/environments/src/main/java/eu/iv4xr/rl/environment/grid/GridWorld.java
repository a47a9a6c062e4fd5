package eu.iv4xr.rl.environment.grid;

import eu.iv4xr.rl.environment.board.Board;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import java.awt.image.BufferedImage;
import java.util.Map;

/** The grid of Gymnasium's tutorial, step for step: walk to a target that each reset moves. */
public final class GridWorld extends RLEnvironment<GridWorld.Observation, Integer> {
  /**
   * @param size the number of cells along each side
   */
  public record Config(int size) {
    public Config {
      if (size < 2) {
        throw new IllegalArgumentException(
            "size is " + size + "; it must be at least 2, to hold the agent and the target");
      }
    }

    public Config() {
      this(5);
    }
  }

  /** Two cells, each as [x, y]. */
  public record Observation(long[] agent, long[] target) {}

  private static final RLSpace<Integer> ACTIONS = RLSpace.discrete(4);

  private final int size;
  private final long[] agent = new long[2];
  private final long[] target = new long[2];
  private final Observation observation = new Observation(agent, target);

  public GridWorld() {
    this(new Config());
  }

  public GridWorld(Config config) {
    super(observations(config.size()), ACTIONS);
    size = config.size();
  }

  private static RLSpace<Observation> observations(int size) {
    RLSpace<long[]> cell = RLSpace.box(DType.INT64, 0, size - 1, 2);
    return RLSpace.dict(
        Observation.class,
        RLSpace.field("agent", Observation::agent, cell),
        RLSpace.field("target", Observation::target, cell));
  }

  @Override
  public Observation reset(ResetOptions options) {
    place(agent);
    do {
      place(target);
    } while (distance() == 0);
    return observation;
  }

  private void place(long[] cell) {
    cell[0] = random().integers(size);
    cell[1] = random().integers(size);
  }

  /** Actions are 0 right, 1 up, 2 left and 3 down. */
  @Override
  public Step<Observation> step(Integer action) {
    int axis = action % 2;
    agent[axis] = Math.max(0, Math.min(size - 1, agent[axis] + (action < 2 ? 1 : -1)));
    boolean arrived = distance() == 0;
    return new Step<>(observation, arrived ? 1 : 0, arrived);
  }

  private long distance() {
    return Math.abs(agent[0] - target[0]) + Math.abs(agent[1] - target[1]);
  }

  @Override
  public Map<String, ?> info() {
    return Map.of("distance", (double) distance());
  }

  @Override
  public Map<String, ?> state() {
    return Map.of("agent", agent.clone(), "target", target.clone());
  }

  @Override
  public Snapshot snapshot() {
    Observation saved = new Observation(agent.clone(), target.clone());
    return () -> {
      System.arraycopy(saved.agent(), 0, agent, 0, 2);
      System.arraycopy(saved.target(), 0, target, 0, 2);
    };
  }

  @Override
  public BufferedImage render() {
    return board().picture();
  }

  @Override
  public String renderText() {
    return board().text();
  }

  /** In the picture y grows downwards, so the up arrow lowers it. */
  @Override
  public Map<String, Integer> keys() {
    return Map.of("right", 0, "down", 1, "left", 2, "up", 3);
  }

  @Override
  public int renderFps() {
    return 4;
  }

  private Board board() {
    return new Board(size, (int) agent[0], (int) agent[1], (int) target[0], (int) target[1]);
  }
}
