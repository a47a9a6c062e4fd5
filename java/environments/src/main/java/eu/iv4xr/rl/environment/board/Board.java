package eu.iv4xr.rl.environment.board;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;

/**
 * A square grid with an agent and a target, as a picture or as text. Row 0 is at the top. An agent
 * outside the grid is not shown.
 */
public record Board(int size, int agentColumn, int agentRow, int targetColumn, int targetRow) {
  private static final int PIXELS = 512;

  /** White with black lines, a red square for the target and a blue disc for the agent. */
  public BufferedImage picture() {
    BufferedImage image = new BufferedImage(PIXELS, PIXELS, BufferedImage.TYPE_INT_RGB);
    Graphics2D pen = image.createGraphics();
    double cell = (double) PIXELS / size;
    pen.setColor(Color.WHITE);
    pen.fillRect(0, 0, PIXELS, PIXELS);
    pen.setColor(Color.RED);
    pen.fill(new Rectangle2D.Double(targetColumn * cell, targetRow * cell, cell, cell));
    pen.setColor(Color.BLACK);
    // Lines thin out as the cells shrink, and vanish before they would hide them.
    int line = (int) Math.min(3, cell / 6);
    for (int i = 0; line > 0 && i <= size; i++) {
      int at = (int) Math.round(i * cell) - (line + 1) / 2 + (i == 0 ? 1 : 0);
      pen.fillRect(at, 0, line, PIXELS);
      pen.fillRect(0, at, PIXELS, line);
    }
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    pen.setColor(Color.BLUE);
    pen.fill(
        new Ellipse2D.Double(
            (agentColumn + 1 / 6.0) * cell,
            (agentRow + 1 / 6.0) * cell,
            cell * 2 / 3,
            cell * 2 / 3));
    pen.dispose();
    return image;
  }

  /** A line a row: {@code A} is the agent, {@code T} the target and a dot an empty cell. */
  public String text() {
    return TextGrid.of(size, size, cell -> symbol(cell % size, cell / size));
  }

  private char symbol(int column, int row) {
    if (column == agentColumn && row == agentRow) {
      return 'A';
    }
    return column == targetColumn && row == targetRow ? 'T' : '.';
  }
}
