package eu.iv4xr.rl.environment.connectfour;

import eu.iv4xr.rl.environment.board.TextGrid;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.multi.Agent;
import eu.iv4xr.rl.environment.multi.TurnBasedEnvironment;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;

/**
 * PettingZoo's Connect Four, move for move. A player sees its own discs in plane 0 and the other's
 * in plane 1, with row 0 at the top, and names a column. A win gives 1 and a loss -1.
 */
public final class ConnectFour extends TurnBasedEnvironment<byte[], Integer> {
  private static final int ROWS = 6;
  private static final int COLUMNS = 7;
  private static final int EMPTY = -1;
  private static final int CELL_PIXELS = 64;
  private static final List<String> PLAYERS = List.of("player_0", "player_1");

  /** The player that holds each cell, row by row. */
  private final int[] cells = new int[ROWS * COLUMNS];

  private int discs;

  public ConnectFour() {
    super(PLAYERS.stream().map(ConnectFour::player).toList());
  }

  private static Agent<byte[], Integer> player(String name) {
    RLSpace<byte[]> planes = RLSpace.box(DType.INT8, 0, 1, ROWS, COLUMNS, 2);
    return new Agent<byte[], Integer>(name, planes, RLSpace.discrete(COLUMNS)).withMask();
  }

  @Override
  protected void start(ResetOptions options) {
    Arrays.fill(cells, EMPTY);
    discs = 0;
  }

  @Override
  protected void act(String agent, Integer column) {
    if (cells[column] != EMPTY) {
      forfeit(agent);
      return;
    }
    int player = PLAYERS.indexOf(agent);
    int row = ROWS - 1;
    while (cells[row * COLUMNS + column] != EMPTY) {
      row--;
    }
    cells[row * COLUMNS + column] = player;
    discs++;
    if (connectsFour(row, column)) {
      reward(agent, 1);
      reward(PLAYERS.get(1 - player), -1);
      terminateAll();
    } else if (discs == cells.length) {
      terminateAll();
    }
  }

  /** A move into a full column, ended just as PettingZoo's TerminateIllegalWrapper ends it. */
  private void forfeit(String agent) {
    reward(agent, -1);
    terminateAll();
    PLAYERS.forEach(this::truncate);
    giveTurn(PLAYERS.get(0));
  }

  private boolean connectsFour(int row, int column) {
    return line(row, column, 0, 1) >= 4
        || line(row, column, 1, 0) >= 4
        || line(row, column, 1, 1) >= 4
        || line(row, column, 1, -1) >= 4;
  }

  /** The length of the run of one player's discs through a cell, both ways along a direction. */
  private int line(int row, int column, int down, int right) {
    int length = 1;
    for (int way = -1; way <= 1; way += 2) {
      for (int i = way; at(row + i * down, column + i * right) == at(row, column); i += way) {
        length++;
      }
    }
    return length;
  }

  private int at(int row, int column) {
    boolean inside = row >= 0 && row < ROWS && column >= 0 && column < COLUMNS;
    return inside ? cells[row * COLUMNS + column] : EMPTY;
  }

  @Override
  protected byte[] observe(String agent) {
    int player = PLAYERS.indexOf(agent);
    byte[] planes = new byte[2 * cells.length];
    for (int cell = 0; cell < cells.length; cell++) {
      if (cells[cell] != EMPTY) {
        planes[2 * cell + (cells[cell] ^ player)] = 1;
      }
    }
    return planes;
  }

  @Override
  protected boolean[] actionMask(String agent) {
    boolean[] open = new boolean[COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
      open[column] = cells[column] == EMPTY;
    }
    return open;
  }

  /** The first player's discs are red, and the second's yellow. */
  @Override
  public BufferedImage render() {
    BufferedImage image =
        new BufferedImage(COLUMNS * CELL_PIXELS, ROWS * CELL_PIXELS, BufferedImage.TYPE_INT_RGB);
    Graphics2D pen = image.createGraphics();
    pen.setBackground(new Color(0x1F4E9E));
    pen.clearRect(0, 0, image.getWidth(), image.getHeight());
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    int margin = CELL_PIXELS / 8;
    int disc = CELL_PIXELS - 2 * margin;
    for (int cell = 0; cell < cells.length; cell++) {
      pen.setColor(
          cells[cell] == EMPTY ? Color.WHITE : cells[cell] == 0 ? Color.RED : Color.YELLOW);
      pen.fillOval(
          cell % COLUMNS * CELL_PIXELS + margin, cell / COLUMNS * CELL_PIXELS + margin, disc, disc);
    }
    pen.dispose();
    return image;
  }

  /** The first player's discs are {@code X}, and the second's {@code O}. */
  @Override
  public String renderText() {
    return TextGrid.of(ROWS, COLUMNS, cell -> ".XO".charAt(cells[cell] + 1));
  }

  @Override
  public int renderFps() {
    return 2;
  }
}
