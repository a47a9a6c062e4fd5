package eu.iv4xr.rl.environment.krazy;

import eu.iv4xr.rl.environment.board.Mosaic;
import eu.iv4xr.rl.environment.board.TextGrid;
import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import java.awt.image.BufferedImage;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Stadie and Yang's grid for exploration in meta-RL. A task is a board, a start, the colours and
 * the meaning of the actions. A plain reset plays the same task again; its options change the task.
 */
public final class KrazyWorld extends RLEnvironment<byte[], Integer> {
  /**
   * The options of a reset. What they change lasts through later resets.
   *
   * @param board tile ids, with one agent, to play in place of a drawn board
   */
  public record Options(
      boolean resetBoard,
      boolean resetAgentStartPos,
      boolean resetColors,
      boolean resetDynamics,
      Optional<int[][]> board) {
    public Options {
      if (resetBoard && board.isPresent()) {
        throw new IllegalArgumentException("give either board or reset_board, not both");
      }
    }

    public Options() {
      this(false, false, false, false, Optional.empty());
    }
  }

  /**
   * Its arrays never change.
   *
   * @param directions for each action
   */
  private record Task(Level level, int[] colours, int[] directions) {}

  private final KrazyConfig config;
  private final LevelGenerator generator;
  private final View view;
  private final NumpyRandom taskStream = new NumpyRandom();
  private final NumpyRandom startStream = new NumpyRandom();
  private Task task;
  private Game game;

  public KrazyWorld() {
    this(new KrazyConfig());
  }

  public KrazyWorld(KrazyConfig config) {
    super(View.space(config), RLSpace.discrete(4));
    this.config = config;
    generator = new LevelGenerator(config);
    view = new View(config);
    config.seed().ifPresent(random()::seed);
  }

  @Override
  public byte[] reset(ResetOptions options) {
    if (task == null || options.seeded()) {
      restart(taskStream, config.taskSeed());
      restart(startStream, config.initPosSeed());
      int[] directions = {Game.UP, Game.DOWN, Game.RIGHT, Game.LEFT};
      task = new Task(newLevel(), Tile.colours(), directions);
    }
    if (!options.values().isEmpty()) {
      task = changedTask(options.as(Options.class));
    }
    game = new Game(task.level, config);
    return view.show(game, task.colours);
  }

  private void restart(NumpyRandom stream, Optional<BigInteger> pinned) {
    // Drawn even if unused, so that pinning one stream leaves the other as it was.
    BigInteger drawn = BigInteger.valueOf(random().nextLong() >>> 1);
    stream.seed(pinned.orElse(drawn));
  }

  private Level newLevel() {
    return generator.withNewStart(generator.board(taskStream), startStream);
  }

  private Task changedTask(Options options) {
    Level level =
        options.board.map(ids -> Level.given(ids, config.gridSquaresPerRow())).orElse(task.level);
    if (options.resetBoard) {
      level = newLevel();
    } else if (options.resetAgentStartPos) {
      level = generator.withNewStart(level, startStream);
    }
    return new Task(
        level,
        options.resetColors ? shuffled(task.colours) : task.colours,
        options.resetDynamics ? shuffled(task.directions) : task.directions);
  }

  private int[] shuffled(int[] items) {
    int[] copy = items.clone();
    taskStream.shuffle(copy);
    return copy;
  }

  /** Actions are 0 up, 1 down, 2 right and 3 left, until {@code reset_dynamics} permutes them. */
  @Override
  public Step<byte[]> step(Integer action) {
    int before = score();
    game.move(task.directions[action]);
    return new Step<>(view.follow(game), score() - before, game.over());
  }

  private int score() {
    return config.sparseRewards() ? game.goalsTaken() : game.denseScore();
  }

  @Override
  public Map<String, ?> info() {
    return Map.of("energy", game.energy(), "goals_left", game.goalsLeft());
  }

  /** The whole board, as the reset option takes it, whatever the observation shows. */
  @Override
  public Map<String, ?> state() {
    int size = config.gridSquaresPerRow();
    int[][] board = new int[size][size];
    for (int cell = 0; cell < size * size; cell++) {
      board[cell / size][cell % size] = game.shownAt(cell);
    }
    return Map.of("board", board);
  }

  @Override
  public Snapshot snapshot() {
    Task savedTask = task;
    Game savedGame = new Game(game);
    NumpyRandom savedTasks = new NumpyRandom();
    NumpyRandom savedStarts = new NumpyRandom();
    savedTasks.copyFrom(taskStream);
    savedStarts.copyFrom(startStream);
    return () -> {
      task = savedTask;
      game = new Game(savedGame);
      taskStream.copyFrom(savedTasks);
      startStream.copyFrom(savedStarts);
      view.show(game, task.colours);
    };
  }

  /** The action that now moves the agent in each direction on the screen. */
  @Exposed
  @Override
  public Map<String, Integer> keys() {
    List<String> names = List.of("up", "down", "right", "left");
    Map<String, Integer> keys = new LinkedHashMap<>();
    for (int action = 0; action < names.size(); action++) {
      keys.put(names.get(task == null ? action : task.directions[action]), action);
    }
    return keys;
  }

  /** The whole board in the task's colours, even where the observation is local. */
  @Override
  public BufferedImage render() {
    int size = config.gridSquaresPerRow();
    Mosaic image = new Mosaic(size, size, config.screenHeight(), config.screenHeight());
    image.setPalette(task.colours);
    for (int cell = 0; cell < size * size; cell++) {
      image.paint(cell, game.shownAt(cell));
    }
    return image.picture();
  }

  @Override
  public String renderText() {
    int size = config.gridSquaresPerRow();
    return TextGrid.of(size, size, cell -> Tile.symbol(game.shownAt(cell)));
  }

  @Override
  public int renderFps() {
    return 4;
  }
}
