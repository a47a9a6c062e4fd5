package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Layer;
import java.awt.image.BufferedImage;
import java.util.Map;
import java.util.Set;

/** An environment that enters its own scope, for a caller that knows nothing of scopes. */
public final class InScope<O, A> extends Layer<O, A> {
  private final InstanceScope scope;

  public InScope(RLEnvironment<O, A> inner, InstanceScope scope) {
    super(inner);
    this.scope = scope;
  }

  @Override
  public O reset(ResetOptions options) {
    scope.enter();
    if (options.seeded()) {
      scope.seedLike(random());
    }
    return inner.reset(options);
  }

  @Override
  public Step<O> step(A action) {
    scope.enter();
    return inner.step(action);
  }

  @Override
  public Map<String, ?> info() {
    scope.enter();
    return inner.info();
  }

  @Override
  public Map<String, ?> state() {
    scope.enter();
    return inner.state();
  }

  @Override
  public boolean[] actionMask() {
    scope.enter();
    return inner.actionMask();
  }

  @Override
  public Set<RenderMode> renderModes() {
    scope.enter();
    return inner.renderModes();
  }

  @Override
  public BufferedImage render() {
    scope.enter();
    return inner.render();
  }

  @Override
  public String renderText() {
    scope.enter();
    return inner.renderText();
  }

  @Override
  public void close() {
    scope.enter();
    try {
      inner.close();
    } finally {
      scope.close();
    }
  }
}
