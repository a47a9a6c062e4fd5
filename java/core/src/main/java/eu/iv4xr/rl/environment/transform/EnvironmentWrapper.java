package eu.iv4xr.rl.environment.transform;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.environment.generic.Snapshot;
import java.awt.image.BufferedImage;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An environment around another. A subclass implements {@code reset} and {@code step}; all else,
 * the generator and the exposed methods included, is the inner environment's. A subclass with
 * fields of its own is restored by replay, unless it overrides {@link #snapshot}.
 *
 * @param <I> the inner environment's observation type
 */
public abstract class EnvironmentWrapper<I, O, A> extends RLEnvironment<O, A> {
  private static final ClassValue<Boolean> HAS_UNSAVED_STATE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return hasUnsavedState(type);
        }
      };

  protected final RLEnvironment<I, A> inner;

  protected EnvironmentWrapper(RLEnvironment<I, A> inner, RLSpace<O> observationSpace) {
    super(observationSpace, inner.actionSpace(), inner.random());
    this.inner = inner;
  }

  @Override
  public Map<String, ?> info() {
    return inner.info();
  }

  @Override
  public Map<String, ?> state() {
    return inner.state();
  }

  @Override
  public boolean[] actionMask() {
    return inner.actionMask();
  }

  /** The inner environment's, or null if that would miss the state of a subclass. */
  @Override
  public Snapshot snapshot() {
    return HAS_UNSAVED_STATE.get(getClass()) ? null : inner.snapshot();
  }

  private static boolean hasUnsavedState(Class<?> type) {
    boolean savesItself =
        Arrays.stream(type.getDeclaredMethods())
            .anyMatch(each -> each.getName().equals("snapshot") && each.getParameterCount() == 0);
    return !savesItself
        && (Arrays.stream(type.getDeclaredFields()).anyMatch(EnvironmentWrapper::mayChange)
            || hasUnsavedState(type.getSuperclass()));
  }

  private static boolean mayChange(Field field) {
    boolean plain = field.getType().isPrimitive() || field.getType() == String.class;
    int modifiers = field.getModifiers();
    return !Modifier.isStatic(modifiers) && !(plain && Modifier.isFinal(modifiers));
  }

  @Override
  public final Optional<RLEnvironment<?, ?>> wrapped() {
    return Optional.of(inner);
  }

  @Override
  public int maxEpisodeSteps() {
    return inner.maxEpisodeSteps();
  }

  @Override
  public BufferedImage render() {
    return inner.render();
  }

  @Override
  public String renderText() {
    return inner.renderText();
  }

  @Override
  public int renderFps() {
    return inner.renderFps();
  }

  /** The inner environment's modes, and those whose methods a subclass overrides. */
  @Override
  public Set<RenderMode> renderModes() {
    Set<RenderMode> modes = RenderMode.overriddenIn(getClass(), EnvironmentWrapper.class);
    modes.addAll(inner.renderModes());
    return modes;
  }

  @Override
  public Map<String, A> keys() {
    return inner.keys();
  }

  @Override
  public String actionName(A action) {
    return inner.actionName(action);
  }

  @Override
  public void close() {
    inner.close();
  }
}
