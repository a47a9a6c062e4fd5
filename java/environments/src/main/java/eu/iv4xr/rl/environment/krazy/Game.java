package eu.iv4xr.rl.environment.krazy;

/** One episode on a level: the rules of a move. */
final class Game {
  static final int UP = 0;
  static final int DOWN = 1;
  static final int RIGHT = 2;
  static final int LEFT = 3;

  private final Level level;
  private final double replenish;
  private final byte[] tiles;
  private int agent;
  private double energy;
  private int goalsLeft;
  private boolean over;

  Game(Level level, KrazyConfig config) {
    this.level = level;
    replenish = config.energyReplenish();
    tiles = level.tiles().clone();
    agent = level.start();
    energy = config.numStepsBeforeEnergyNeeded();
    goalsLeft = level.goals().length;
  }

  Game(Game other) {
    level = other.level;
    replenish = other.replenish;
    tiles = other.tiles.clone();
    agent = other.agent;
    energy = other.energy;
    goalsLeft = other.goalsLeft;
    over = other.over;
  }

  /** Of all tiles, only the one on which the agent ends can change. */
  void move(int direction) {
    energy--;
    int from = agent;
    int next = neighbour(direction);
    while (next != agent) {
      agent = next;
      next = tiles[agent] == Tile.ICE ? neighbour(direction) : agent;
    }
    if (agent != from) {
      enter();
    }
    over |= energy < 1;
  }

  /** At the edge, the agent's own cell. */
  private int neighbour(int direction) {
    int size = level.size();
    return switch (direction) {
      case UP -> agent < size ? agent : agent - size;
      case DOWN -> agent + size >= tiles.length ? agent : agent + size;
      case RIGHT -> agent % size == size - 1 ? agent : agent + 1;
      default -> agent % size == 0 ? agent : agent - 1;
    };
  }

  private void enter() {
    switch (tiles[agent]) {
      case Tile.DEATH -> over = true;
      case Tile.GOAL -> {
        tiles[agent] = Tile.FLOOR;
        over = --goalsLeft == 0;
      }
      case Tile.ENERGY -> {
        tiles[agent] = Tile.FLOOR;
        energy += replenish;
      }
      case Tile.TRANSPORTER -> agent = level.partnerOf(agent);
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
      score += tiles[goal] == Tile.GOAL ? -Level.distance(level.size(), agent, goal) : 3;
    }
    return score;
  }

  /** The agent hides its tile. */
  byte shownAt(int cell) {
    return cell == agent ? Tile.AGENT : tiles[cell];
  }

  int agent() {
    return agent;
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
