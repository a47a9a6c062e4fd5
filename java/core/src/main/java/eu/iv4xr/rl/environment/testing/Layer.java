package eu.iv4xr.rl.environment.testing;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.transform.EnvironmentWrapper;

/** A wrapper that the {@link Harness} adds, unlike one that the environment's author wrote. */
public abstract class Layer<O, A> extends EnvironmentWrapper<O, O, A> {
  protected Layer(RLEnvironment<O, A> inner) {
    super(inner, inner.observationSpace());
  }

  /** What the author wrote, without the layers around it. */
  final RLEnvironment<O, A> authored() {
    return inner instanceof Layer<O, A> layer ? layer.authored() : inner;
  }
}
