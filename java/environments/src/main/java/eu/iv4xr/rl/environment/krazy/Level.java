package eu.iv4xr.rl.environment.krazy;

import java.util.stream.IntStream;

/**
 * A board as an episode finds it. Cells are numbered row by row, and the arrays never change.
 *
 * @param tiles the id of each cell, with floor at the start
 * @param transporters their cells, partners side by side
 */
record Level(int size, byte[] tiles, int[] goals, int[] transporters, int start) {
  /** The level of the reset option {@code board}. Transporters pair up in row order. */
  static Level given(int[][] board, int size) {
    if (board.length != size) {
      throw misshapen("board has " + board.length + " rows", size);
    }
    byte[] tiles = new byte[size * size];
    for (int row = 0; row < size; row++) {
      if (board[row].length != size) {
        throw misshapen("board[" + row + "] has " + board[row].length + " cells", size);
      }
      for (int column = 0; column < size; column++) {
        int id = board[row][column];
        if (Tile.symbol(id) == '?') {
          throw new IllegalArgumentException(
              "board[%d][%d] is %d; the tiles are 1 floor, 2 goal, 3 agent, 4 transporter, 7 death, 8 ice and 9 energy"
                  .formatted(row, column, id));
        }
        tiles[row * size + column] = (byte) id;
      }
    }
    int[] agents = cellsOf(tiles, Tile.AGENT);
    int[] transporters = cellsOf(tiles, Tile.TRANSPORTER);
    if (agents.length != 1) {
      throw new IllegalArgumentException(
          "board has " + agents.length + " agents (id 3); it needs exactly one");
    } else if (transporters.length % 2 != 0) {
      throw new IllegalArgumentException(
          "board has " + transporters.length + " transporters (id 4); they come in pairs");
    }
    tiles[agents[0]] = Tile.FLOOR;
    return new Level(size, tiles, cellsOf(tiles, Tile.GOAL), transporters, agents[0]);
  }

  private static IllegalArgumentException misshapen(String fault, int size) {
    return new IllegalArgumentException(fault + ", but grid_squares_per_row is " + size);
  }

  private static int[] cellsOf(byte[] tiles, byte id) {
    return IntStream.range(0, tiles.length).filter(cell -> tiles[cell] == id).toArray();
  }

  /** Manhattan. */
  static int distance(int size, int cell, int other) {
    return Math.abs(cell / size - other / size) + Math.abs(cell % size - other % size);
  }

  Level startingAt(int cell) {
    return new Level(size, tiles, goals, transporters, cell);
  }

  int partnerOf(int transporter) {
    int index = 0;
    while (transporters[index] != transporter) {
      index++;
    }
    return transporters[index ^ 1];
  }
}
