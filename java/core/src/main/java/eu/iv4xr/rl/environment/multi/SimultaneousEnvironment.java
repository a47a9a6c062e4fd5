package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All active agents act in each step. Python sees PettingZoo's {@code ParallelEnv}. */
public abstract non-sealed class SimultaneousEnvironment<O, A> extends MultiAgentEnvironment<O, A> {
  /** Takes every agent that can ever take part. */
  protected SimultaneousEnvironment(List<Agent<O, A>> agents) {
    this(agents, null);
  }

  /** With the space of {@link #globalState}. */
  protected SimultaneousEnvironment(List<Agent<O, A>> agents, RLSpace<?> stateSpace) {
    super(new JointSpaces<>(agents, false, stateSpace));
  }

  /** Applies one action of each active agent, given in the order of their declaration. */
  protected abstract void act(Map<String, A> actions);

  @Override
  final void begin(ResetOptions options) {
    start(options);
  }

  @Override
  final void play(Map<String, A> actions) {
    Map<String, A> ofActive = new LinkedHashMap<>();
    for (String agent : agents()) {
      ofActive.put(agent, actionOf(agent, actions));
    }
    act(ofActive);
  }

  @Override
  final String mover() {
    return null;
  }
}
