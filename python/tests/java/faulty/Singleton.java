package faulty;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;

/** Sound on its own, but its position is in a static field. */
public class Singleton extends RLEnvironment<Integer, Integer> {
  private static int position;

  public Singleton() {
    super(RLSpace.discrete(10), RLSpace.discrete(2));
  }

  @Override
  public Integer reset(ResetOptions options) {
    position = 0;
    return position;
  }

  @Override
  public Step<Integer> step(Integer action) {
    position = (position + action) % 10;
    return new Step<>(position, 0, position == 9);
  }
}
