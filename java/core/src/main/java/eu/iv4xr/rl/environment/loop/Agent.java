package eu.iv4xr.rl.environment.loop;

/**
 * What a system calls when it needs a decision. The call returns when the trainer steps. If the
 * trainer resets or closes, it throws an {@link Error} that unwinds the run: let that pass.
 */
public interface Agent<O, A> {
  /**
   * @param reward earned since the previous decision; that of an episode's first is not used
   */
  default A decide(O observation, double reward) {
    return decide(observation, reward, null);
  }

  /**
   * @param mask the actions allowed now, as in {@link RLEnvironment#actionMask}; null allows all
   */
  A decide(O observation, double reward, boolean[] mask);
}
