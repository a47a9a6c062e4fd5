package eu.iv4xr.rl.environment.testing;

import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;

/** What {@code iv4xrl explore} needs of an instance beyond its steps. */
final class Explored<O, A> extends Layer<O, A> {
  private final Watchdog.Watch watch;
  private boolean catching;
  private O observation;
  private A action;
  private String fault;

  Explored(RLEnvironment<O, A> inner, long hangMillis) {
    super(inner);
    watch = Watchdog.watch(hangMillis);
  }

  /**
   * From now on a step that throws ends its episode, with the stack trace as info. An error reply
   * would cost the rest of the batch its step, and hide all faults but the first.
   */
  @Exposed
  public void catchFaults() {
    catching = true;
  }

  /** The names of the author's environment class, then of its superclasses and what it wraps. */
  @Exposed(readOnly = true)
  public List<String> wrapperClasses() {
    List<String> names = new ArrayList<>();
    for (RLEnvironment<?, ?> e = authored(); e != null; e = e.wrapped().orElse(null)) {
      for (Class<?> c = e.getClass(); c != RLEnvironment.class; c = c.getSuperclass()) {
        names.add(c.getName());
      }
    }
    return names;
  }

  /** The latest action in the system's own words, or null if it has none. */
  @Exposed(readOnly = true)
  public String describeAction() {
    return actionName(action);
  }

  /** A picture as PNG, or else text, or else null. */
  @Exposed(readOnly = true)
  public Object currentFrame() throws IOException {
    if (!renderModes().contains(RenderMode.RGB_ARRAY)) {
      return renderModes().contains(RenderMode.ANSI) ? renderText() : null;
    }
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    ImageIO.write(render(), "png", png);
    return png.toByteArray();
  }

  @Override
  public O reset(ResetOptions options) {
    fault = null;
    watch.enter();
    try {
      observation = inner.reset(options);
      return observation;
    } finally {
      watch.leave();
    }
  }

  @Override
  public Step<O> step(A chosen) {
    action = chosen;
    watch.enter();
    try {
      Step<O> step = inner.step(chosen);
      observation = step == null ? observation : step.observation();
      return step;
    } catch (Throwable e) {
      if (!catching) {
        throw e;
      }
      StringWriter trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      fault = trace.toString();
      return new Step<>(observation, 0, true);
    } finally {
      watch.leave();
    }
  }

  @Override
  public Map<String, ?> info() {
    return fault == null ? inner.info() : Map.of("iv4xrl_fault", fault);
  }

  @Override
  public boolean[] actionMask() {
    return fault == null ? inner.actionMask() : null;
  }
}
