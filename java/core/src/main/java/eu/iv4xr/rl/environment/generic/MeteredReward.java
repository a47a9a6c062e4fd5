package eu.iv4xr.rl.environment.generic;

import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** A reward that takes what it needs from the earlier state before the command runs. */
record MeteredReward<W, C>(Supplier<RLReward.Meter<W, C>> meters) implements RLReward<W, C> {
  @Override
  public Meter<W, C> meter() {
    return meters.get();
  }

  @Override
  public double reward(W before, C command, W after) {
    Meter<W, C> meter = meter();
    meter.before(before);
    return meter.after(command, after);
  }

  static final class Change<W, C> implements Meter<W, C> {
    private final ToDoubleFunction<? super W> score;
    private double earlier;

    Change(ToDoubleFunction<? super W> score) {
      this.score = score;
    }

    @Override
    public void before(W world) {
      earlier = score.applyAsDouble(world);
    }

    @Override
    public double after(C command, W world) {
      return score.applyAsDouble(world) - earlier;
    }
  }

  record Observed<W, O, C>(RLObservation<W, O> observation, Meter<O, C> meter)
      implements Meter<W, C> {
    @Override
    public void before(W world) {
      meter.before(observation.observe(world));
    }

    @Override
    public double after(C command, W world) {
      return meter.after(command, observation.observe(world));
    }
  }

  record Sum<W, C>(Meter<W, C> first, Meter<W, C> second) implements Meter<W, C> {
    @Override
    public void before(W world) {
      first.before(world);
      second.before(world);
    }

    @Override
    public double after(C command, W world) {
      return first.after(command, world) + second.after(command, world);
    }
  }
}
