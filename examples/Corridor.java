import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;

/** Walk left (0) or right (1) to the last of ten cells. Each step costs 1. */
public class Corridor extends RLEnvironment<Integer, Integer> {
  private int position;

  public Corridor() {
    super(RLSpace.discrete(10), RLSpace.discrete(2));
  }

  @Override
  public Integer reset(ResetOptions options) {
    position = 0;
    return position;
  }

  @Override
  public Step<Integer> step(Integer action) {
    position = Math.max(0, position + (action == 1 ? 1 : -1));
    return new Step<>(position, -1, position == 9);
  }
}
