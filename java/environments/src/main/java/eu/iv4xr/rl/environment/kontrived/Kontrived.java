package eu.iv4xr.rl.environment.kontrived;

import eu.iv4xr.rl.environment.board.Mosaic;
import eu.iv4xr.rl.environment.board.TextGrid;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import java.awt.image.BufferedImage;
import java.util.Map;

/**
 * One fixed level that is hard to explore: a narrow path over lethal ground, with one turn. Its
 * observation is a {@code float[]}, or with {@code imageObs} a {@code byte[]}.
 */
public final class Kontrived extends RLEnvironment<Object, Integer> {
  /**
   * @param imageObs a pixel a cell, in place of the map and the one-hot position
   */
  public record Config(boolean imageObs) {
    public Config() {
      this(false);
    }
  }

  private static final String MAP =
      String.join(
          "",
          "XXXXXXXXXXXXXX",
          ".............X",
          "XXXXXXXXX.XXXX",
          "XXXXXXXXX.XXXX",
          "XXXXXXXXX.XXXX",
          "XXXXXXXXXGXXXX",
          "XXXXXXXXXXXXXX");

  /** Lethal, path and goal, at their values in the observation. */
  private static final String TILES = "X.G";

  private static final int WIDTH = 14;
  private static final int HEIGHT = 7;
  private static final int CELLS = WIDTH * HEIGHT;
  private static final int START = WIDTH;
  private static final int RENDERED_CELL_PIXELS = 40;

  private final float[] numbers = new float[2 * CELLS];
  private final Mosaic image;
  private final Object observation;
  private int agent = START;

  public Kontrived() {
    this(new Config());
  }

  public Kontrived(Config config) {
    super(observations(config), RLSpace.discrete(4));
    for (int cell = 0; cell < CELLS; cell++) {
      numbers[cell] = TILES.indexOf(MAP.charAt(cell));
    }
    image = mosaic(1);
    observation = config.imageObs() ? image.pixels() : numbers;
  }

  private static RLSpace<Object> observations(Config config) {
    return config.imageObs()
        ? RLSpace.image(HEIGHT, WIDTH, 3).map(Object.class::cast, byte[].class::cast)
        : RLSpace.box(0, 2, 2 * CELLS).map(Object.class::cast, float[].class::cast);
  }

  @Override
  public Object reset(ResetOptions options) {
    moveTo(START);
    return observation;
  }

  /** Actions are 0 right, 1 left, 2 down and 3 up. */
  @Override
  public Step<Object> step(Integer action) {
    int change = action % 2 == 0 ? 1 : -1;
    int column = Math.max(0, Math.min(WIDTH - 1, agent % WIDTH + (action < 2 ? change : 0)));
    int row = Math.max(0, Math.min(HEIGHT - 1, agent / WIDTH + (action < 2 ? 0 : change)));
    moveTo(row * WIDTH + column);
    char tile = MAP.charAt(agent);
    return new Step<>(observation, tile == 'G' ? 1 : 0, tile != '.');
  }

  private void moveTo(int cell) {
    int left = agent;
    agent = cell;
    numbers[CELLS + left] = 0;
    numbers[CELLS + agent] = 1;
    image.paint(left, colour(left));
    image.paint(agent, colour(agent));
  }

  @Override
  public int maxEpisodeSteps() {
    return 50;
  }

  @Override
  public Snapshot snapshot() {
    int saved = agent;
    return () -> moveTo(saved);
  }

  @Override
  public Map<String, Integer> keys() {
    return Map.of("right", 0, "left", 1, "down", 2, "up", 3);
  }

  @Override
  public BufferedImage render() {
    return mosaic(RENDERED_CELL_PIXELS).picture();
  }

  @Override
  public String renderText() {
    return TextGrid.of(HEIGHT, WIDTH, this::symbol);
  }

  @Override
  public int renderFps() {
    return 4;
  }

  private Mosaic mosaic(int cellPixels) {
    Mosaic mosaic = new Mosaic(HEIGHT, WIDTH, HEIGHT * cellPixels, WIDTH * cellPixels);
    mosaic.setPalette(0xFF0000, 0xFFFFFF, 0xFFDF00, 0x0000FF);
    for (int cell = 0; cell < CELLS; cell++) {
      mosaic.paint(cell, colour(cell));
    }
    return mosaic;
  }

  private char symbol(int cell) {
    return cell == agent ? 'A' : MAP.charAt(cell);
  }

  /** The palette has the tiles in their order, and then the agent. */
  private int colour(int cell) {
    return cell == agent ? TILES.length() : TILES.indexOf(MAP.charAt(cell));
  }
}
