import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A game with an order for each cell, as in a strategy game. Workers walk among apples and pick
 * those next to them: a ripe one earns 1, and a rotten one costs 1. An order is a verb and a
 * direction, and the mask allows none in a cell without a worker.
 */
public class Orchard extends RLEnvironment<byte[], int[]> {
  public record Config(int size) {
    public Config {
      if (size < 6) {
        throw new IllegalArgumentException("size is " + size + "; it must be at least 6");
      }
    }

    public Config() {
      this(16);
    }
  }

  private static final int GRASS = 0, WORKER = 1, RIPE = 2, ROTTEN = 3, TILES = 4;
  private static final int WALK = 1, PICK = 2, VERBS = 3; // Verb 0 waits.
  private static final int[][] DIRECTIONS = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};
  private static final int FLAGS = VERBS + DIRECTIONS.length;

  private final int size;
  private final int[] tiles;

  public Orchard(Config config) {
    super(RLSpace.box(DType.UINT8, 0, 1, config.size(), config.size(), TILES), orders(config));
    size = config.size();
    tiles = new int[size * size];
  }

  private static RLSpace<int[]> orders(Config config) {
    IntStream parts = IntStream.range(0, 2 * config.size() * config.size());
    return RLSpace.multiDiscrete(parts.map(i -> i % 2 == 0 ? VERBS : DIRECTIONS.length).toArray());
  }

  @Override
  public int maxEpisodeSteps() {
    return 32;
  }

  /** Of each 32 cells, one has a worker, three a ripe apple, and two a rotten one. */
  @Override
  public byte[] reset(ResetOptions options) {
    int[] mix = {WORKER, RIPE, RIPE, RIPE, ROTTEN, ROTTEN};
    int[] cells = random().permutation(tiles.length);
    Arrays.fill(tiles, GRASS);
    for (int i = 0; i < tiles.length / 32 * mix.length; i++) {
      tiles[cells[i]] = mix[i % mix.length];
    }
    return planes();
  }

  @Override
  public Step<byte[]> step(int[] orders) {
    int reward = 0;
    for (int cell : cellsWith(WORKER)) {
      int verb = orders[2 * cell];
      int next = neighbour(cell, orders[2 * cell + 1]);
      if (verb == WALK && tiles[next] == GRASS) {
        tiles[cell] = GRASS;
        tiles[next] = WORKER;
      } else if (verb == PICK && tiles[next] >= RIPE) {
        reward += tiles[next] == RIPE ? 1 : -1;
        tiles[next] = GRASS;
      }
    }
    return new Step<>(planes(), reward, cellsWith(RIPE).length == 0);
  }

  @Override
  public boolean[] actionMask() {
    boolean[] mask = new boolean[tiles.length * FLAGS];
    for (int cell : cellsWith(WORKER)) {
      mask[cell * FLAGS] = true;
      for (int direction = 0; direction < DIRECTIONS.length; direction++) {
        int tile = tiles[neighbour(cell, direction)];
        if (tile != WORKER) {
          mask[cell * FLAGS + (tile == GRASS ? WALK : PICK)] = true;
          mask[cell * FLAGS + VERBS + direction] = true;
        }
      }
    }
    return mask;
  }

  /** Past the edge, the cell itself. */
  private int neighbour(int cell, int direction) {
    int row = cell / size + DIRECTIONS[direction][0];
    int column = cell % size + DIRECTIONS[direction][1];
    return row < 0 || row >= size || column < 0 || column >= size ? cell : row * size + column;
  }

  private int[] cellsWith(int tile) {
    return IntStream.range(0, tiles.length).filter(cell -> tiles[cell] == tile).toArray();
  }

  private byte[] planes() {
    byte[] planes = new byte[tiles.length * TILES];
    for (int cell = 0; cell < tiles.length; cell++) {
      planes[cell * TILES + tiles[cell]] = 1;
    }
    return planes;
  }
}
