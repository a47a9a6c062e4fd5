package eu.iv4xr.rl.environment.krazy;

import java.util.Arrays;

/** One episode on a level: the rules of a move. */
final class Game {
  static final int UP = 0;
  static final int DOWN = 1;
  static final int RIGHT = 2;
  static final int LEFT = 3;

  private static final int[] ROW_STEPS = {-1, 1, 0, 0};
  private static final int[] COLUMN_STEPS = {0, 0, 1, -1};

  private final Level level;
  private final int size;
  private final double replenish;
  private final byte[] tiles;
  private int row;
  private int column;
  private double energy;
  private int goalsLeft;
  private boolean over;

  Game(Level level, KrazyConfig config) {
    this.level = level;
    size = level.size();
    replenish = config.energyReplenish();
    tiles = level.tiles().clone();
    energy = config.numStepsBeforeEnergyNeeded();
    goalsLeft = level.goals().length;
    place(level.start());
  }

  Game(Game other) {
    level = other.level;
    size = other.size;
    replenish = other.replenish;
    tiles = other.tiles.clone();
    energy = other.energy;
    goalsLeft = other.goalsLeft;
    over = other.over;
    place(other.agent());
  }

  private void place(int cell) {
    row = cell / size;
    column = cell % size;
  }

  /** Of all tiles, only the one on which the agent ends can change. */
  void move(int direction) {
    energy--;
    boolean moved = advance(direction);
    while (moved && tiles[agent()] == Tile.ICE) {
      moved = advance(direction);
    }
    if (moved) {
      enter(agent());
    }
    over |= energy < 1;
  }

  /** Goes one cell on, unless the edge is in the way. */
  private boolean advance(int direction) {
    int from = agent();
    row = Math.max(0, Math.min(size - 1, row + ROW_STEPS[direction]));
    column = Math.max(0, Math.min(size - 1, column + COLUMN_STEPS[direction]));
    return agent() != from;
  }

  private void enter(int cell) {
    switch (tiles[cell]) {
      case Tile.DEATH -> over = true;
      case Tile.GOAL -> {
        tiles[cell] = Tile.FLOOR;
        over = --goalsLeft == 0;
      }
      case Tile.ENERGY -> {
        tiles[cell] = Tile.FLOOR;
        energy += replenish;
      }
      case Tile.TRANSPORTER -> place(level.partnerOf(cell));
      default -> {}
    }
  }

  int goalsTaken() {
    return level.goals().length - goalsLeft;
  }

  /** Three for each goal taken, less the distances to the others. */
  int denseScore() {
    int score = 0;
    for (int goal : level.goals()) {
      score += tiles[goal] == Tile.GOAL ? -Level.distance(size, agent(), goal) : 3;
    }
    return score;
  }

  /** The agent hides its tile. */
  byte shownAt(int cell) {
    return cell == agent() ? Tile.AGENT : tiles[cell];
  }

  int agent() {
    return row * size + column;
  }

  /** The first cell from here on whose own tile differs from {@code ids}; else −1. */
  int firstDifference(byte[] ids, int from) {
    int offset = Arrays.mismatch(tiles, from, tiles.length, ids, from, ids.length);
    return offset < 0 ? -1 : from + offset;
  }

  int row() {
    return row;
  }

  int column() {
    return column;
  }

  double energy() {
    return energy;
  }

  int goalsLeft() {
    return goalsLeft;
  }

  boolean over() {
    return over;
  }
}
