package eu.iv4xr.rl.environment.square;

import eu.iv4xr.rl.environment.board.Board;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.SystemEnvironment;
import eu.iv4xr.rl.environment.world.Vec3;
import eu.iv4xr.rl.environment.world.WorldModel;
import java.awt.image.BufferedImage;
import java.util.LinkedHashMap;
import java.util.Map;

/** The worked example of wrapping a system: walk from the middle of a square to its far corner. */
public final class SquareWorldRLEnvironment
    extends SystemEnvironment<WorldModel, SquareWorld.Move, long[], Integer> {
  /**
   * @param size the number of cells along each side
   * @param slip the probability that a move up goes down
   */
  public record Config(int size, double slip) {
    public Config {
      if (size < 3) {
        throw new IllegalArgumentException(
            "size is " + size + "; it must be at least 3, or the start would be the goal");
      }
      if (!(slip >= 0 && slip <= 1)) {
        throw new IllegalArgumentException("slip is " + slip + "; it must be from 0 to 1");
      }
    }

    public Config() {
      this(6, 0);
    }
  }

  private final SquareWorld square;
  private final WorldModel scenery;

  public SquareWorldRLEnvironment() {
    this(new Config());
  }

  public SquareWorldRLEnvironment(Config config) {
    super(
        SquareWorldRLGymInterface.observation(config.size()),
        SquareWorldRLGymInterface.action(),
        SquareWorldRLGymInterface.reward(),
        SquareWorldRLGymInterface.endCondition());
    square = new SquareWorld(config.size(), config.slip(), random());
    scenery = SquareWorldRLGymInterface.scenery(config.size());
  }

  @Override
  protected WorldModel start(ResetOptions options) {
    square.restart();
    return scenery.merge(look(0)).world();
  }

  @Override
  protected WorldModel execute(SquareWorld.Move move) {
    square.move(move);
    return world().merge(look(world().timestamp() + 1)).world();
  }

  /** A partial observation: only the walker. Merging it keeps the goal and the floor. */
  private WorldModel look(long time) {
    return WorldModel.of(scenery.agentId(), new Vec3(square.x(), square.y()), time);
  }

  @Override
  public Snapshot snapshot() {
    WorldModel saved = world();
    int x = square.x();
    int y = square.y();
    return () -> {
      square.place(x, y);
      setWorld(saved == null ? scenery : saved);
    };
  }

  @Override
  public Map<String, ?> info() {
    Map<String, Boolean> info = new LinkedHashMap<>();
    info.put("goal_achieved", SquareWorldRLGymInterface.atGoal(world()));
    info.put("off_grid", SquareWorldRLGymInterface.offGrid(world()));
    return info;
  }

  @Override
  public Map<String, ?> state() {
    return Map.of("x", square.x(), "y", square.y());
  }

  @Override
  public int maxEpisodeSteps() {
    return 100;
  }

  @Override
  public BufferedImage render() {
    return board().picture();
  }

  @Override
  public String renderText() {
    return board().text();
  }

  @Override
  public Map<String, Integer> keys() {
    return Map.of("up", 0, "down", 1, "left", 2, "right", 3);
  }

  @Override
  public int renderFps() {
    return 4;
  }

  private Board board() {
    int last = square.size() - 1;
    return new Board(square.size(), square.x(), last - square.y(), last, 0);
  }
}
