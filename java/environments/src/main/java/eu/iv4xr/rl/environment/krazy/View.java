package eu.iv4xr.rl.environment.krazy;

import eu.iv4xr.rl.environment.board.Mosaic;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.Arrays;

/** The observation: one array, in which only the cells that have changed are painted again. */
final class View {
  private interface Painter {
    void paint(int cell, byte id);
  }

  private final int size;
  private final boolean local;
  private final byte[] observation;
  private final Painter painter;

  /** The id that the observation holds for each cell. */
  private final byte[] shown;

  private int[] colours;
  private int agent;

  View(KrazyConfig config) {
    size = config.gridSquaresPerRow();
    local = config.useLocalObs();
    shown = new byte[size * size];
    if (config.imageObs()) {
      Mosaic image = new Mosaic(size, size, config.screenHeight(), config.screenHeight());
      observation = image.pixels();
      painter = (cell, id) -> image.paint(cell, id == Tile.UNSEEN ? 0 : colours[id]);
    } else if (config.oneHotObs()) {
      observation = new byte[size * size * Tile.KINDS];
      painter = this::paintOneHot;
    } else {
      observation = shown;
      painter = (cell, id) -> {};
    }
  }

  static RLSpace<byte[]> space(KrazyConfig config) {
    int size = config.gridSquaresPerRow();
    if (config.imageObs()) {
      return RLSpace.image(config.screenHeight(), config.screenHeight(), 3);
    }
    return config.oneHotObs()
        ? RLSpace.box(DType.UINT8, 0, 1, size, size, Tile.KINDS)
        : RLSpace.box(DType.UINT8, 0, Tile.KINDS - 1, size * size);
  }

  private void paintOneHot(int cell, byte id) {
    observation[cell * Tile.KINDS + shown[cell]] = 0;
    observation[cell * Tile.KINDS + id] = (byte) (id == Tile.UNSEEN ? 0 : 1);
  }

  /** Shows any game, in any colours. */
  byte[] show(Game game, int[] newColours) {
    boolean recoloured = !Arrays.equals(colours, newColours);
    colours = newColours;
    agent = game.agent();
    for (int cell = 0; cell < shown.length; cell++) {
      update(game, cell, recoloured);
    }
    return observation;
  }

  /** Shows the game that was shown last, one move on. */
  byte[] follow(Game game) {
    int left = agent;
    agent = game.agent();
    updateAround(game, left);
    updateAround(game, agent);
    return observation;
  }

  private void updateAround(Game game, int centre) {
    if (!local) {
      update(game, centre, false);
      return;
    }
    int lastRow = Math.min(size - 1, centre / size + 1);
    int lastColumn = Math.min(size - 1, centre % size + 1);
    for (int row = Math.max(0, centre / size - 1); row <= lastRow; row++) {
      for (int column = Math.max(0, centre % size - 1); column <= lastColumn; column++) {
        update(game, row * size + column, false);
      }
    }
  }

  private void update(Game game, int cell, boolean evenIfSame) {
    byte id = local && !besideAgent(cell) ? Tile.UNSEEN : game.shownAt(cell);
    if (evenIfSame || id != shown[cell]) {
      painter.paint(cell, id);
      shown[cell] = id;
    }
  }

  private boolean besideAgent(int cell) {
    return Math.abs(cell / size - agent / size) <= 1 && Math.abs(cell % size - agent % size) <= 1;
  }
}
