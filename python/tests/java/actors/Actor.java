package actors;

import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.policy.Policy;
import fixtures.Mirror;
import java.util.List;

/** Lets a test call a policy in Java: its action is the policy's observation, and the reverse. */
public abstract class Actor extends RLEnvironment<Object, Object> {
  private Policy<Object, Object> policy;
  private boolean[] mask;

  Actor(List<Object> observations, List<Object> actions) {
    super(space(actions), space(observations));
  }

  private static RLSpace<Object> space(List<Object> description) {
    return new Mirror(new Mirror.Config(description)).actionSpace();
  }

  abstract Policy<Object, Object> open(RLSpace<Object> observations, RLSpace<Object> actions);

  @Exposed
  public void mask(boolean[] flags) {
    mask = flags.length == 0 ? null : flags;
  }

  @Exposed
  public void forget() {
    policy.reset();
  }

  @Exposed
  public int countEchoes(int calls) {
    int echoes = 0;
    for (int i = 0; i < calls; i++) {
      Object observation = actionSpace().sample(random());
      echoes += policy.act(observation).equals(observation) ? 1 : 0;
    }
    return echoes;
  }

  @Override
  public Object reset(ResetOptions options) {
    if (policy == null) {
      policy = open(actionSpace(), observationSpace());
    }
    return observationSpace().sample(random());
  }

  @Override
  public Step<Object> step(Object observation) {
    return new Step<>(policy.act(observation, mask), 0, false);
  }

  @Override
  public void close() {
    if (policy != null) {
      policy.close();
    }
  }
}
