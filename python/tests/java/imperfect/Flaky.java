package imperfect;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Invariant;
import java.util.List;
import java.util.Map;

/** Counts its steps from a configured start, in an array that it reuses, and fails as ordered. */
public class Flaky extends RLEnvironment<Flaky.View, Integer> {
  public record View(int[] count, Integer level, int[] dials, List<Integer> queue) {}

  public record Config(int start) {
    public Config() {
      this(0);
    }
  }

  private enum Order {
    COUNT,
    THROW,
    THROW_ELSEWHERE,
    BREAK_INVARIANT,
    BAD_LEVEL,
    BAD_DIALS,
    BAD_QUEUE,
    NAN_REWARD,
    INFINITE_REWARD,
    END_AND_SPOIL_TWO_RESETS,
    END_AND_SPOIL_ALL_RESETS
  }

  private final int start;
  private final int[] count = new int[1];
  private boolean sound = true;
  private int spoiledResets;

  public Flaky(Config config) {
    super(
        RLSpace.dict(
            View.class,
            RLSpace.field("count", View::count, RLSpace.multiDiscrete(1000)),
            RLSpace.field("level", View::level, RLSpace.discrete(4)),
            RLSpace.field("dials", View::dials, RLSpace.multiDiscrete(2, 3)),
            RLSpace.field("queue", View::queue, RLSpace.sequence(RLSpace.discrete(5)))),
        RLSpace.discrete(Order.values().length));
    start = config.start();
  }

  @Override
  public View reset(ResetOptions options) {
    if (spoiledResets-- > 0) {
      throw new IllegalStateException("cannot reset");
    }
    count[0] = start;
    sound = true;
    return view(Order.COUNT);
  }

  @Override
  public Step<View> step(Integer action) {
    count[0]++;
    Order order = Order.values()[action];
    switch (order) {
      case THROW -> throw new ArithmeticException("at " + count[0]);
      case THROW_ELSEWHERE -> throw new ArithmeticException("elsewhere");
      case BREAK_INVARIANT -> sound = false;
      case END_AND_SPOIL_TWO_RESETS -> spoiledResets = 2;
      case END_AND_SPOIL_ALL_RESETS -> spoiledResets = Integer.MAX_VALUE;
      default -> {}
    }
    double reward =
        order == Order.NAN_REWARD
            ? Double.NaN
            : order == Order.INFINITE_REWARD ? Double.NEGATIVE_INFINITY : 1;
    return new Step<>(view(order), reward, spoiledResets > 0);
  }

  private View view(Order order) {
    return new View(
        count,
        order == Order.BAD_LEVEL ? 4 : 3,
        new int[] {1, order == Order.BAD_DIALS ? -1 : 2},
        List.of(order == Order.BAD_QUEUE ? 5 : 4));
  }

  @Override
  public Map<String, ?> info() {
    return Map.of("count", count[0]);
  }

  @Invariant
  boolean isSound() {
    return sound;
  }
}
