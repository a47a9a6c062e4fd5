package eu.iv4xr.rl.environment.loop;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetNeededException;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.time.Duration;
import java.util.Arrays;

/**
 * An environment around a system that owns its loop, such as a game or a discrete-event simulation.
 * {@link #run} plays one episode on a thread of its own, and calls {@link Agent#decide} wherever it
 * needs an action. That thread is paused whenever any other method runs, so {@code info}, {@code
 * render} and the like may read the system with no locks.
 */
public abstract class LoopEnvironment<O, A> extends RLEnvironment<O, A> {
  private volatile LoopThread thread;
  private volatile Episode<O, A> episode;
  private boolean[] mask;

  protected LoopEnvironment(RLSpace<O> observationSpace, RLSpace<A> actionSpace) {
    super(observationSpace, actionSpace);
  }

  /**
   * Plays one episode from its start. Whatever it throws comes out of {@code reset} or {@code
   * step}.
   *
   * @return the last observation and reward; a step that is not terminated counts as truncated
   */
  protected abstract Step<O> run(Agent<O, A> agent, ResetOptions options) throws Exception;

  /** How long a reset or a close waits for an unfinished run to unwind before it fails. */
  protected Duration unwindDeadline() {
    return Duration.ofSeconds(5);
  }

  @Override
  public final O reset(ResetOptions options) {
    // The generator is already reseeded, and the old run's clean-up code may draw from it.
    NumpyRandom stream = new NumpyRandom();
    stream.copyFrom(random());
    unwind();
    random().copyFrom(stream);
    if (thread == null) {
      thread = new LoopThread(getClass(), unwindDeadline());
    }
    episode = new Episode<>(agent -> run(agent, options));
    thread.start(episode);
    Step<O> first = next();
    if (first.ended()) {
      throw new IllegalStateException(
          "run() returned without calling decide(); an episode needs at least one decision");
    }
    return first.observation();
  }

  @Override
  public final Step<O> step(A action) {
    if (episode == null || episode.isOver()) {
      throw new ResetNeededException("the system's loop is not running; call reset()");
    }
    episode.answer(action);
    return next();
  }

  /** The mask given with the pending decision. Once there has been one, its absence allows all. */
  @Override
  public boolean[] actionMask() {
    return mask;
  }

  /** Unwinds any unfinished run and ends its thread. An override must call this. */
  @Override
  public void close() {
    unwind();
    LoopThread idle = thread;
    thread = null;
    if (idle != null) {
      idle.stop();
    }
  }

  private Step<O> next() {
    Episode.Report<O> report = episode.next();
    if (report.mask() != null) {
      mask = report.mask();
    } else if (mask != null) {
      mask = new boolean[mask.length];
      Arrays.fill(mask, true);
    }
    return report.step();
  }

  private void unwind() {
    Episode<O, A> unfinished = episode;
    LoopThread host = thread;
    if (unfinished != null) {
      // If the run will not end, its thread is given up and the next reset starts another.
      episode = null;
      thread = null;
      host.unwind(unfinished);
      thread = host;
    }
  }
}
