package eu.iv4xr.rl.environment.krazy;

import eu.iv4xr.rl.environment.board.Mosaic;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.Arrays;

/** The observation: one array, in which only the cells that have changed are painted again. */
final class View {
  private interface Painter {
    void paint(int cell, byte id);

    default void recolour(int[] colours) {}
  }

  private record ImagePainter(Mosaic image) implements Painter {
    @Override
    public void paint(int cell, byte id) {
      image.paint(cell, id);
    }

    /** What is out of sight stays black. */
    @Override
    public void recolour(int[] colours) {
      int[] palette = colours.clone();
      palette[Tile.UNSEEN] = 0;
      image.setPalette(palette);
    }
  }

  private final int size;
  private final boolean local;
  private final byte[] observation;
  private final Painter painter;

  /** The id that the observation holds for each cell. */
  private final byte[] shown;

  private int[] colours;
  private int agentRow;
  private int agentColumn;

  View(KrazyConfig config) {
    size = config.gridSquaresPerRow();
    local = config.useLocalObs();
    shown = new byte[size * size];
    if (config.imageObs()) {
      Mosaic image = new Mosaic(size, size, config.screenHeight(), config.screenHeight());
      observation = image.pixels();
      painter = new ImagePainter(image);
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
    if (!Arrays.equals(colours, newColours)) {
      colours = newColours;
      painter.recolour(colours);
      for (int cell = 0; cell < shown.length; cell++) {
        painter.paint(cell, shown[cell]);
      }
    }
    if (!local) {
      for (int at = game.firstDifference(shown, 0);
          at >= 0;
          at = game.firstDifference(shown, at + 1)) {
        update(at, game.shownAt(at));
      }
    }
    return follow(game);
  }

  /** Brings up to date the cells that the agent saw or stood on, and those it does now. */
  byte[] follow(Game game) {
    if (local) {
      hideAround(game.row(), game.column());
      showAround(game);
    } else {
      int left = agentRow * size + agentColumn;
      update(left, game.shownAt(left));
      update(game.agent(), Tile.AGENT);
    }
    agentRow = game.row();
    agentColumn = game.column();
    return observation;
  }

  /** Hides what the agent saw from its last cell, and cannot see from this one. */
  private void hideAround(int newRow, int newColumn) {
    for (int down = -1; down <= 1; down++) {
      for (int right = -1; right <= 1; right++) {
        int row = onBoard(agentRow + down);
        int column = onBoard(agentColumn + right);
        int away = Math.max(Math.abs(row - newRow), Math.abs(column - newColumn));
        // Bare ids are cheaper to hide and show again than to test.
        if (observation == shown || away > 1) {
          update(row * size + column, Tile.UNSEEN);
        }
      }
    }
  }

  private void showAround(Game game) {
    for (int down = -1; down <= 1; down++) {
      for (int right = -1; right <= 1; right++) {
        int cell = onBoard(game.row() + down) * size + onBoard(game.column() + right);
        update(cell, game.shownAt(cell));
      }
    }
  }

  /** At an edge a cell is visited twice, which costs less than loops of varying length. */
  private int onBoard(int index) {
    return Math.max(0, Math.min(size - 1, index));
  }

  private void update(int cell, byte id) {
    // For bare ids a store costs less than the test, which the processor often guesses wrong.
    if (observation != shown && id != shown[cell]) {
      painter.paint(cell, id);
    }
    shown[cell] = id;
  }
}
