package bench;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.policy.Policy;
import java.util.List;
import java.util.stream.Stream;

/** Calls a policy from Java, on samples of its observation space in turn. */
public final class Acting<O> {
  private final Policy<O, ?> policy;
  private final List<O> observations;
  private final boolean[] mask;

  public Acting(Policy<O, ?> policy, RLSpace<O> space, boolean[] mask) {
    NumpyRandom random = new NumpyRandom();
    this.policy = policy;
    this.observations = Stream.generate(() -> space.sample(random)).limit(64).toList();
    this.mask = mask;
  }

  public void loop(int calls) {
    for (int i = 0; i < calls; i++) {
      policy.act(observations.get(i % observations.size()), mask);
    }
  }
}
