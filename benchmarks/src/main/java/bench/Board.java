package bench;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.stream.IntStream;

/** The spaces and masks of a strategy game with an order for each cell, and no game behind them. */
public final class Board extends RLEnvironment<byte[], int[]> {
  private static final int SIDE = 16;
  private static final int PLANES = 29;
  private static final int[] ORDER = {6, 4, 4, 4, 4, 7, 49};

  private final byte[] planes = new byte[SIDE * SIDE * PLANES];
  private final boolean[] mask = new boolean[SIDE * SIDE * IntStream.of(ORDER).sum()];

  public Board() {
    super(
        RLSpace.box(DType.UINT8, 0, 1, SIDE, SIDE, PLANES),
        RLSpace.multiDiscrete(
            IntStream.range(0, SIDE * SIDE).flatMap(cell -> IntStream.of(ORDER)).toArray()));
  }

  @Override
  public byte[] reset(ResetOptions options) {
    for (int i = 0; i < mask.length; i++) {
      mask[i] = random().integers(50) == 0;
    }
    return planes;
  }

  @Override
  public Step<byte[]> step(int[] action) {
    return new Step<>(planes, 0, false);
  }

  @Override
  public boolean[] actionMask() {
    return mask;
  }
}
