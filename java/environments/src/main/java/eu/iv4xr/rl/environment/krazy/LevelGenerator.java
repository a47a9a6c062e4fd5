package eu.iv4xr.rl.environment.krazy;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Draws boards and starts. Every draw is a pass over shuffled cells, so none can go on for ever. A
 * board is laid out around a start of its own, which proves that it has one; the start in play is
 * then drawn apart, so that a stream of boards does not depend on the stream of starts.
 */
final class LevelGenerator {
  private final int size;
  private final int goals;
  private final int transporters;
  private final int deaths;
  private final int ices;
  private final int energies;
  private final int nearest;
  private final int farthest;

  /**
   * @throws IllegalArgumentException if no board meets the config
   */
  LevelGenerator(KrazyConfig config) {
    size = config.gridSquaresPerRow();
    goals = config.numGoals();
    deaths = config.tiles(config.deathSquarePercentage());
    ices = config.tiles(config.iceSqPerc());
    energies = config.tiles(config.energySqPerc());
    nearest = Math.max(1, config.minGoalDistance());
    farthest = (int) Math.min(config.maxGoalDistance(), 2 * size);
    long ends = 2L * config.numTransporters();
    long needed = 1 + ends + goals + deaths + ices + energies;
    if (needed > (long) size * size) {
      throw new IllegalArgumentException(
          ("the start, %d goals, %d transporters and %d death, %d ice and %d energy tiles need %d"
                  + " cells, but the board has %d; ask for fewer, or raise grid_squares_per_row")
              .formatted(goals, ends, deaths, ices, energies, needed, size * size));
    }
    transporters = (int) ends;
    if (IntStream.range(0, size * size).noneMatch(this::hasRoomForGoals)) {
      throw new IllegalArgumentException(
          ("no start on a board of %d by %d has %d cells between min_goal_distance %d and"
                  + " max_goal_distance %.0f; widen that range, or lower num_goals")
              .formatted(size, size, goals, config.minGoalDistance(), config.maxGoalDistance()));
    }
  }

  Level board(NumpyRandom random) {
    int start =
        Arrays.stream(random.permutation(size * size))
            .filter(this::hasRoomForGoals)
            .findFirst()
            .orElseThrow();
    byte[] tiles = new byte[size * size];
    Arrays.fill(tiles, Tile.FLOOR);
    int[] goalCells =
        Arrays.stream(random.permutation(size * size))
            .filter(cell -> inRange(start, cell))
            .limit(goals)
            .toArray();
    lay(tiles, Tile.GOAL, goalCells, 0, goals);
    int[] free =
        Arrays.stream(random.permutation(size * size))
            .filter(cell -> cell != start && tiles[cell] == Tile.FLOOR)
            .toArray();
    int used = lay(tiles, Tile.TRANSPORTER, free, 0, transporters);
    used = lay(tiles, Tile.DEATH, free, used, deaths);
    used = lay(tiles, Tile.ICE, free, used, ices);
    lay(tiles, Tile.ENERGY, free, used, energies);
    return new Level(size, tiles, goalCells, Arrays.copyOf(free, transporters), start);
  }

  private static int lay(byte[] tiles, byte id, int[] cells, int from, int count) {
    for (int i = from; i < from + count; i++) {
      tiles[cells[i]] = id;
    }
    return from + count;
  }

  /** The same board from any floor cell that has every goal in range. */
  Level withNewStart(Level level, NumpyRandom random) {
    for (int cell : random.permutation(size * size)) {
      if (level.tiles()[cell] == Tile.FLOOR
          && Arrays.stream(level.goals()).allMatch(goal -> inRange(cell, goal))) {
        return level.startingAt(cell);
      }
    }
    throw new IllegalArgumentException(
        "no floor cell of the given board has every goal between min_goal_distance and"
            + " max_goal_distance; widen that range");
  }

  private boolean inRange(int start, int goal) {
    int distance = Level.distance(size, start, goal);
    return distance >= nearest && distance <= farthest;
  }

  private boolean hasRoomForGoals(int start) {
    return Math.max(0, cellsWithin(start, farthest) - cellsWithin(start, nearest - 1)) >= goals;
  }

  private int cellsWithin(int start, int distance) {
    int column = start % size;
    int count = 0;
    for (int row = 0; row < size; row++) {
      int reach = distance - Math.abs(row - start / size);
      if (reach >= 0) {
        count += Math.min(reach, column) + 1 + Math.min(reach, size - 1 - column);
      }
    }
    return count;
  }
}
