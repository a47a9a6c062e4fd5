package eu.iv4xr.rl.environment.board;

import java.util.function.IntUnaryOperator;

/** A grid as text: a line a row, with a space between cells. Cells are numbered row by row. */
public final class TextGrid {
  private TextGrid() {}

  /**
   * @param symbol the character of each cell
   */
  public static String of(int rows, int columns, IntUnaryOperator symbol) {
    StringBuilder text = new StringBuilder();
    for (int cell = 0; cell < rows * columns; cell++) {
      text.appendCodePoint(symbol.applyAsInt(cell)).append((cell + 1) % columns == 0 ? '\n' : ' ');
    }
    return text.toString();
  }
}
