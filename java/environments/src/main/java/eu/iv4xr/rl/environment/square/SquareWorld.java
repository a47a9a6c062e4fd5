package eu.iv4xr.rl.environment.square;

import java.util.random.RandomGenerator;

/**
 * A walker on a square with no fence. It stands for an existing system, and knows nothing of RL.
 */
public final class SquareWorld {
  /** Up adds to y, and right to x. */
  public enum Move {
    UP,
    DOWN,
    LEFT,
    RIGHT
  }

  private final int size;
  private final double slip;
  private final RandomGenerator random;
  private int x;
  private int y;

  /**
   * @param slip the probability that a move up goes down
   */
  public SquareWorld(int size, double slip, RandomGenerator random) {
    this.size = size;
    this.slip = slip;
    this.random = random;
    restart();
  }

  /** Puts the walker in the middle. */
  public void restart() {
    place(size / 2, size / 2);
  }

  public void place(int x, int y) {
    this.x = x;
    this.y = y;
  }

  public void move(Move move) {
    switch (move) {
      case UP -> y += slip > 0 && random.nextDouble() < slip ? -1 : 1;
      case DOWN -> y--;
      case LEFT -> x--;
      case RIGHT -> x++;
    }
  }

  public int size() {
    return size;
  }

  public int x() {
    return x;
  }

  public int y() {
    return y;
  }
}
