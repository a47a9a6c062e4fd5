package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.episodes.ActionForm;
import eu.iv4xr.rl.environment.testing.episodes.Episode;
import eu.iv4xr.rl.search.findings.SetupException;
import eu.iv4xr.rl.search.findings.Sighting;
import eu.iv4xr.rl.search.findings.Triage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.imageio.ImageIO;

/** An environment that takes plain actions, and remembers its episode. One thread uses it. */
final class Instance<O, A> implements AutoCloseable {
  /** How long an episode waits for other threads: in a search, and when they are suspected. */
  private static final long BRIEF_NANOS = 500_000;

  private static final long PATIENT_NANOS = 300_000_000;

  /** An exception that ended another thread. */
  private static final class Uncaught extends RuntimeException {
    private static final long serialVersionUID = 1;

    Uncaught(Throwable cause) {
      super(null, cause, false, false);
    }
  }

  final RLEnvironment<O, A> environment;
  final ActionForm<A> form;
  final Triage triage;
  private final EnvironmentRunner<O, A> runner;
  private final Worker worker;
  private Trail trail;
  private O observation;
  private boolean[] mask;
  private boolean over;

  Instance(RLEnvironment<O, A> environment, Subject subject, Worker worker) {
    Settings settings = subject.settings;
    this.environment = environment;
    this.worker = worker;
    form = new ActionForm<>(environment.actionSpace());
    triage =
        new Triage(subject.scope, settings.coverage != null && settings.measures(), environment);
    int limit =
        Objects.requireNonNullElseGet(settings.maxEpisodeSteps, environment::maxEpisodeSteps);
    runner = new EnvironmentRunner<>(environment, limit);
  }

  void reset(Trail start) {
    trail = start;
    worker.enter(start);
    try {
      observe(runner.reset(start.seed), false);
    } finally {
      worker.leave();
    }
  }

  /** Takes the last action of a trail that continues the present one. */
  void step(Trail next) {
    trail = next;
    worker.enter(next);
    try {
      Step<O> step = runner.stepUnchecked(form.decode(next.action));
      observe(step.observation(), step.ended());
    } finally {
      worker.leave();
    }
  }

  private void observe(O latest, boolean ended) {
    observation = latest;
    runner.infoWithoutMask();
    mask = runner.actionMask();
    // An element of several whose flags are all false only has nothing to do.
    over =
        ended
            || (mask != null && form.places().size() == 1 && !ActionForm.any(mask, 0, mask.length));
    throwWhatOtherThreadsThrew();
  }

  private void throwWhatOtherThreadsThrew() {
    Throwable thrown = worker.otherThreads.take();
    if (thrown != null) {
      throw new Uncaught(thrown);
    }
  }

  /** Ends an episode, by giving the system's other threads time to fail. */
  void settle(boolean patiently) {
    worker.enter(null);
    try {
      worker.otherThreads.settle(patiently ? PATIENT_NANOS : BRIEF_NANOS);
    } finally {
      worker.leave();
    }
    throwWhatOtherThreadsThrew();
  }

  Trail trail() {
    return trail;
  }

  O observation() {
    return observation;
  }

  boolean[] mask() {
    return mask;
  }

  /** Whether the episode has ended, or its mask allows nothing. */
  boolean isOver() {
    return over;
  }

  /**
   * What a reset, a step or the settling has thrown.
   *
   * @param earlier the episodes before this one, the latest first. Another thread may be that late
   */
  Sighting sight(Throwable thrown, double seconds, Collection<Trail> earlier) {
    boolean uncaught = thrown instanceof Uncaught;
    Throwable cause = uncaught ? thrown.getCause() : thrown;
    List<Episode> suspects = new ArrayList<>(List.of(trail.episode()));
    if (uncaught) {
      earlier.forEach(each -> suspects.add(each.episode()));
    }
    return new Sighting(triage.of(cause, uncaught), suspects, seconds, cause, null);
  }

  /** Plays an episode, without the actions that a mask forbids. */
  Arena.Outcome play(Episode episode, Arena.Care care) {
    Object frame = null;
    try {
      worker.otherThreads.take();
      reset(new Trail(episode.seed()));
      for (int i = 0; i < episode.length() && !over; i++) {
        Object action = form.fit(episode.actions().get(i));
        frame = care.pictures() && i == episode.length() - 1 ? frame(null) : null;
        if (form.allows(mask, action)) {
          step(new Trail(trail, action));
        }
      }
      settle(care.patient());
      return new Arena.Outcome(null, care.pictures() ? frame(frame) : null);
    } catch (SetupException e) {
      throw e;
    } catch (Throwable e) {
      Sighting ending = sight(e, 0, List.of());
      return new Arena.Outcome(ending, care.pictures() ? frame(frame) : null);
    }
  }

  /** A PNG, or else text. A system that has just failed may have nothing to show. */
  private Object frame(Object otherwise) {
    worker.enter(null);
    try {
      Set<RenderMode> modes = environment.renderModes();
      if (!modes.contains(RenderMode.RGB_ARRAY)) {
        return modes.contains(RenderMode.ANSI) ? environment.renderText() : null;
      }
      ByteArrayOutputStream png = new ByteArrayOutputStream();
      ImageIO.write(environment.render(), "png", png);
      return png.toByteArray();
    } catch (IOException | RuntimeException | AssertionError | LinkageError e) {
      return otherwise;
    } finally {
      worker.leave();
    }
  }

  @Override
  public void close() {
    runner.close();
  }
}
