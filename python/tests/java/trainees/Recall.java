package trainees;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;

/** Shows one of three answers, hides it, and pays 1 for giving it back at the third step. */
public class Recall extends RLEnvironment<Integer, Integer> {
  private static final int HIDDEN = 3;

  private int answer;
  private int steps;

  public Recall() {
    super(RLSpace.discrete(4), RLSpace.discrete(3));
  }

  @Override
  public Integer reset(ResetOptions options) {
    steps = 0;
    answer = random().nextInt(3);
    return answer;
  }

  @Override
  public Step<Integer> step(Integer action) {
    boolean last = ++steps == 3;
    return new Step<>(HIDDEN, last && action == answer ? 1 : 0, last);
  }
}
