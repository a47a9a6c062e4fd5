package eu.iv4xr.rl.environment.square;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLAction;
import eu.iv4xr.rl.environment.generic.RLEndCondition;
import eu.iv4xr.rl.environment.generic.RLObservation;
import eu.iv4xr.rl.environment.generic.RLReward;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.List;

/** The four parts that make a task of {@link SquareWorld}. */
public final class SquareWorldRLGymInterface {
  private SquareWorldRLGymInterface() {}

  public static RLObservation<SquareWorld, long[]> observation(int size) {
    return RLObservation.of(RLSpace.box(DType.INT64, -1, size, 2), w -> new long[] {w.x(), w.y()});
  }

  public static RLAction<Integer, SquareWorld.Move> action() {
    return RLAction.among(List.of(SquareWorld.Move.values()));
  }

  public static RLReward<SquareWorld, SquareWorld.Move> reward() {
    return RLReward.of(world -> world.atGoal() ? 1 : 0);
  }

  public static RLEndCondition<SquareWorld> endCondition() {
    return world -> world.atGoal() || world.offGrid();
  }
}
