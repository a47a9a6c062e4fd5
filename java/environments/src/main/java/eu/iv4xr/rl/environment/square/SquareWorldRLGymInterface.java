package eu.iv4xr.rl.environment.square;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLAction;
import eu.iv4xr.rl.environment.generic.RLEndCondition;
import eu.iv4xr.rl.environment.generic.RLObservation;
import eu.iv4xr.rl.environment.generic.RLReward;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.world.Vec3;
import eu.iv4xr.rl.environment.world.WorldEntity;
import eu.iv4xr.rl.environment.world.WorldModel;
import java.util.List;

/** The four parts that make a task of {@link SquareWorld}, stated over the World Object Model. */
public final class SquareWorldRLGymInterface {
  private static final String GOAL = "goal";
  private static final String FLOOR = "floor";

  private SquareWorldRLGymInterface() {}

  /** What never changes: the goal, and the floor that the walker must stay on. */
  static WorldModel scenery(int size) {
    double middle = (size - 1) / 2.0;
    return WorldModel.of("walker", Vec3.ZERO, 0)
        .seeing(
            List.of(
                WorldEntity.fixed(GOAL, GOAL, new Vec3(size - 1, size - 1)),
                WorldEntity.fixed(FLOOR, FLOOR, new Vec3(middle, middle))
                    .withExtent(new Vec3(size / 2.0, size / 2.0))));
  }

  public static RLObservation<WorldModel, long[]> observation(int size) {
    return RLObservation.of(
        RLSpace.box(DType.INT64, -1, size, 2),
        world -> new long[] {(long) world.position().x(), (long) world.position().y()});
  }

  public static RLAction<Integer, SquareWorld.Move> action() {
    return RLAction.among(List.of(SquareWorld.Move.values()));
  }

  public static RLReward<WorldModel, SquareWorld.Move> reward() {
    return RLReward.of(world -> atGoal(world) ? 1 : 0);
  }

  public static RLEndCondition<WorldModel> endCondition() {
    return world -> atGoal(world) || offGrid(world);
  }

  static boolean atGoal(WorldModel world) {
    return world.distanceTo(GOAL) == 0;
  }

  static boolean offGrid(WorldModel world) {
    WorldEntity floor = world.entity(FLOOR);
    Vec3 offset = world.position().minus(floor.position());
    return Math.abs(offset.x()) > floor.extent().x() || Math.abs(offset.y()) > floor.extent().y();
  }
}
