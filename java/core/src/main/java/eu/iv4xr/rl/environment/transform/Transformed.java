package eu.iv4xr.rl.environment.transform;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * An environment with its observations and rewards transformed. Each method adds one transform,
 * which sees the results of those before it. To serve the outcome, extend this class and hand the
 * chain to its constructor.
 */
public class Transformed<O, A> extends EnvironmentWrapper<O, O, A> {
  protected Transformed(RLEnvironment<O, A> inner) {
    super(inner, inner.observationSpace());
  }

  public static <O, A> Transformed<O, A> of(RLEnvironment<O, A> environment) {
    return new Transformed<>(environment);
  }

  /** The last {@code count} observations of a box, oldest first, along a new first axis. */
  public final Transformed<O, A> stackFrames(int count) {
    return of(new FrameStack<>(this, count));
  }

  /**
   * @param change must keep no state, or snapshots would miss it
   */
  public final <P> Transformed<P, A> mapObservation(
      RLSpace<P> space, Function<? super O, ? extends P> change) {
    return of(new Mapping<>(this, space, change, Step::reward));
  }

  public final Transformed<O, A> mapReward(DoubleUnaryOperator change) {
    return shapeReward(step -> change.applyAsDouble(step.reward()));
  }

  /** A new reward from the whole step: its observation, its reward and whether it ended. */
  public final Transformed<O, A> shapeReward(ToDoubleFunction<Step<O>> reward) {
    return of(new Mapping<O, O, A>(this, observationSpace(), observation -> observation, reward));
  }

  public final Transformed<O, A> scaleReward(double factor) {
    return mapReward(reward -> reward * factor);
  }

  public final Transformed<O, A> clipReward(double min, double max) {
    if (!(min <= max)) {
      throw new IllegalArgumentException("no reward lies between min " + min + " and max " + max);
    }
    return mapReward(reward -> Math.max(min, Math.min(max, reward)));
  }

  @Override
  public O reset(ResetOptions options) {
    return inner.reset(options);
  }

  @Override
  public Step<O> step(A action) {
    return inner.step(action);
  }

  private static final class Mapping<I, O, A> extends EnvironmentWrapper<I, O, A> {
    private final Function<? super I, ? extends O> observation;
    private final ToDoubleFunction<Step<I>> reward;

    Mapping(
        RLEnvironment<I, A> inner,
        RLSpace<O> space,
        Function<? super I, ? extends O> observation,
        ToDoubleFunction<Step<I>> reward) {
      super(inner, space);
      this.observation = observation;
      this.reward = reward;
    }

    @Override
    public O reset(ResetOptions options) {
      return observation.apply(inner.reset(options));
    }

    @Override
    public Step<O> step(A action) {
      Step<I> step = inner.step(action);
      return new Step<>(
          observation.apply(step.observation()),
          reward.applyAsDouble(step),
          step.terminated(),
          step.truncated());
    }

    @Override
    public Snapshot snapshot() {
      return inner.snapshot();
    }
  }
}
