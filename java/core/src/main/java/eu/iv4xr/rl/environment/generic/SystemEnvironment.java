package eu.iv4xr.rl.environment.generic;

import java.util.Objects;

/**
 * An environment around an existing system, made of four parts. A subclass starts the system and
 * passes commands to it; this class turns actions into commands, and states into observations,
 * rewards and ends.
 *
 * @param <W> the system's state: the system itself, or a description of it at one moment
 * @param <C> the system's command type
 * @param <O> the observation type
 * @param <A> the action type
 */
public abstract class SystemEnvironment<W, C, O, A> extends RLEnvironment<O, A> {
  private final RLObservation<W, O> observation;
  private final RLAction<A, C> action;
  private final RLReward.Meter<W, C> reward;
  private final RLEndCondition<W> endCondition;
  private W world;

  protected SystemEnvironment(
      RLObservation<W, O> observation,
      RLAction<A, C> action,
      RLReward<W, C> reward,
      RLEndCondition<W> endCondition) {
    super(observation.space(), action.space());
    this.observation = observation;
    this.action = action;
    this.reward = reward.meter();
    this.endCondition = Objects.requireNonNull(endCondition, "endCondition");
  }

  /** Puts the system at the start of an episode and returns its state. */
  protected abstract W start(ResetOptions options);

  /** Runs a command and returns the state after it. */
  protected abstract W execute(C command);

  /** The latest state; null before the first reset. */
  protected final W world() {
    return world;
  }

  /** Replaces the latest state after a change outside a step, as when a snapshot is restored. */
  protected final void setWorld(W world) {
    this.world = Objects.requireNonNull(world, "the system's state is null");
  }

  /** The name of the command that the action stands for. */
  @Override
  public String actionName(A chosen) {
    return Controls.wordsFor(action.command(chosen));
  }

  @Override
  public final O reset(ResetOptions options) {
    setWorld(start(options));
    return observation.observe(world);
  }

  @Override
  public final Step<O> step(A chosen) {
    C command = action.command(chosen);
    reward.before(world);
    setWorld(execute(command));
    double value = reward.after(command, world);
    boolean over = endCondition.isOver(world);
    return new Step<>(observation.observe(world), value, over);
  }
}
