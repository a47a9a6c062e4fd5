package eu.iv4xr.rl.environment.generic;

import java.awt.image.BufferedImage;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * An environment for reinforcement learning. Give the constructor its spaces and implement {@link
 * #reset} and {@link #step}; everything else is optional.
 *
 * <p>A served class has a public constructor that takes nothing, or one that takes a config record.
 * The record's no-argument constructor gives the defaults. One thread at a time calls an instance.
 * An instance may reuse an observation's arrays in its own next reset or step.
 *
 * @param <O> the observation type
 * @param <A> the action type
 */
public abstract class RLEnvironment<O, A> implements AutoCloseable {
  /** The value of {@link #maxEpisodeSteps} for episodes of any length. */
  public static final int NO_STEP_LIMIT = -1;

  private final RLSpace<O> observationSpace;
  private final RLSpace<A> actionSpace;
  private final NumpyRandom random;

  protected RLEnvironment(RLSpace<O> observationSpace, RLSpace<A> actionSpace) {
    this(observationSpace, actionSpace, new NumpyRandom());
  }

  /** For an environment that wraps another and shares its generator. */
  protected RLEnvironment(RLSpace<O> observationSpace, RLSpace<A> actionSpace, NumpyRandom random) {
    this.observationSpace = Objects.requireNonNull(observationSpace, "observationSpace");
    this.actionSpace = Objects.requireNonNull(actionSpace, "actionSpace");
    this.random = random;
  }

  public final RLSpace<O> observationSpace() {
    return observationSpace;
  }

  public final RLSpace<A> actionSpace() {
    return actionSpace;
  }

  /** The source of all chance. A seeded reset reseeds this object in place, so it may be kept. */
  public final NumpyRandom random() {
    return random;
  }

  /** Starts an episode and returns its first observation. */
  public abstract O reset(ResetOptions options);

  /** Applies an action, which is inside the action space. */
  public abstract Step<O> step(A action);

  /**
   * Diagnostics of the latest reset or step. Values are booleans, numbers, text, enums, null, and
   * arrays, collections, maps and records of those.
   */
  public Map<String, ?> info() {
    return Map.of();
  }

  /** The environment's own fields, sent only on request. Values are as in {@link #info}. */
  public Map<String, ?> state() {
    return Map.of();
  }

  /**
   * Which actions are allowed now, or null if the environment has no masks. It has a flag for each
   * value of a discrete space, or for each value of each element of a multi-discrete or
   * multi-binary one. A mask advises the agent: {@link #step} can still get a masked action.
   */
  public boolean[] actionMask() {
    return null;
  }

  /**
   * Override this where the state can be copied: return code that puts the present state back, any
   * number of times. The generator and the step count are saved for you. With null, a snapshot is
   * restored by replaying its episode.
   */
  public Snapshot snapshot() {
    return null;
  }

  /** The environment that this one wraps, whose {@link Exposed} methods stay callable. */
  public Optional<RLEnvironment<?, ?>> wrapped() {
    return Optional.empty();
  }

  /** The step count at which an episode is truncated, unless the client asks for another. */
  public int maxEpisodeSteps() {
    return NO_STEP_LIMIT;
  }

  /** Override this to offer the {@code rgb_array} and {@code human} render modes. */
  public BufferedImage render() {
    throw new UnsupportedOperationException(getClass().getName() + " does not override render()");
  }

  /** Override this to offer the {@code ansi} render mode. */
  public String renderText() {
    throw new UnsupportedOperationException(
        getClass().getName() + " does not override renderText()");
  }

  /** Frames a second in a window or a video. */
  public int renderFps() {
    return 30;
  }

  /** What this environment can render: by default, the modes whose methods it overrides. */
  public Set<RenderMode> renderModes() {
    return RenderMode.overriddenIn(getClass(), RLEnvironment.class);
  }

  /**
   * The action of each key in {@code iv4xrl play}, by names such as "up", "space" and "w". They can
   * be pressed in the window or typed in the terminal.
   */
  public Map<String, A> keys() {
    return Map.of();
  }

  /**
   * An action in words, for {@code iv4xrl play} and the reports of {@code iv4xrl explore}. By
   * default an enum, a record or a string names itself, and any other action gives null.
   */
  public String actionName(A action) {
    return Controls.wordsFor(action);
  }

  /** What {@code iv4xrl play} asks for: {@link #keys} and the actions' names, in Python's terms. */
  @Exposed(readOnly = true)
  public final Object userControls() {
    return Controls.of(this);
  }

  @Override
  public void close() {}
}
