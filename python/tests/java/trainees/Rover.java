package trainees;

import eu.iv4xr.rl.environment.derived.Range;
import eu.iv4xr.rl.environment.derived.Size;
import eu.iv4xr.rl.environment.derived.Spaces;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.transform.Transformed;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Episodes of one step, which pay 1 for the action of the key w. */
public class Rover<A> extends RLEnvironment<Integer, A> {
  public enum Gear {
    REVERSE,
    FORWARD
  }

  public sealed interface Order {}

  public record Wait() implements Order {}

  public record Drive(
      Gear gear,
      @Range(min = 0, max = 1) float speed,
      @Size({2, 3}) @Range(min = 0, max = 200) byte[][] lamps)
      implements Order {
    @Override
    public boolean equals(Object other) {
      return other instanceof Drive drive
          && gear == drive.gear
          && speed == drive.speed
          && Arrays.deepEquals(lamps, drive.lamps);
    }

    @Override
    public int hashCode() {
      return gear.hashCode();
    }
  }

  public record Lever(Gear gear, boolean horn) {}

  public record Plan(List<Gear> gears) {}

  private static final Drive DRIVE =
      new Drive(Gear.FORWARD, 0.3f, new byte[][] {{1, 2, 3}, {4, 5, (byte) 200}});

  public static class ByEnum extends Transformed<Integer, Gear> {
    public ByEnum() {
      super(new Rover<>(Spaces.flatAction(Gear.class), Gear.FORWARD));
    }
  }

  public static class ByLever extends Rover<Lever> {
    public ByLever() {
      super(Spaces.flatAction(Lever.class), new Lever(Gear.FORWARD, false));
    }
  }

  public static class ByVector extends Rover<Drive> {
    public ByVector() {
      super(Spaces.flatAction(Drive.class), DRIVE);
    }
  }

  public static class ByOrder extends Rover<Order> {
    public ByOrder() {
      super(Spaces.of(Order.class), DRIVE);
    }
  }

  public static class ByPlan extends Rover<Plan> {
    public ByPlan() {
      super(Spaces.of(Plan.class), new Plan(List.of(Gear.FORWARD, Gear.REVERSE)));
    }
  }

  public static class Miswired extends Rover<Integer> {
    public Miswired() {
      super(RLSpace.discrete(2), 7);
    }
  }

  private final A wanted;

  Rover(RLSpace<A> actions, A wanted) {
    super(RLSpace.discrete(1), actions);
    this.wanted = wanted;
  }

  @Override
  public Integer reset(ResetOptions options) {
    return 0;
  }

  @Override
  public Step<Integer> step(A action) {
    return new Step<>(0, wanted.equals(action) ? 1 : 0, true);
  }

  @Override
  public Map<String, A> keys() {
    return Map.of("w", wanted);
  }
}
