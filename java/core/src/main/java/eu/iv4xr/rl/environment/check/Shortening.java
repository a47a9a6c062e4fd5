package eu.iv4xr.rl.environment.check;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.BrokenInvariantError;
import eu.iv4xr.rl.environment.testing.episodes.ActionForm;
import eu.iv4xr.rl.environment.testing.episodes.Episode;
import eu.iv4xr.rl.environment.testing.episodes.Shrinker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the fewest steps that still show a fault which random play has met. */
final class Shortening<O, A> {
  /**
   * The episode in which a fault was met.
   *
   * @param random the environment's generator before the reset
   */
  record Lead(NumpyRandom random, boolean seeded, List<Object> actions) {}

  private static final long MOST_NANOS = 2_000_000_000L;
  private static final int MOST_STEPS_SHOWN = 30;

  private final RLEnvironment<O, A> environment;
  private final ActionForm<A> form;
  private final Logbook log;
  private final List<Object> taken = new ArrayList<>();

  Shortening(RLEnvironment<O, A> environment, Logbook log) {
    this.environment = environment;
    this.log = log;
    form = new ActionForm<>(environment.actionSpace());
  }

  /** A sentence with the steps, or nothing if the episode does not show the fault again. */
  Optional<String> of(Finding.Kind kind, Lead lead) {
    long deadline = System.nanoTime() + Math.min(MOST_NANOS, log.nanosLeft() / 2);
    Object symptom = play(kind, lead, lead.actions());
    if (symptom == null || taken.isEmpty()) {
      return Optional.empty();
    }
    Shrinker.Judge judge =
        each ->
            symptom.equals(play(kind, lead, each.actions())) ? each.with(List.copyOf(taken)) : null;
    Episode failing = new Episode(0, List.copyOf(taken));
    List<Object> actions =
        new Shrinker(failing, judge, () -> deadline - System.nanoTime() > 0, better -> {})
            .shrink()
            .actions();
    String steps =
        actions.stream().limit(MOST_STEPS_SHOWN).map(this::words).collect(Collectors.joining(", "));
    return Optional.of(
        "From that episode's reset, %d %s enough: %s%s."
            .formatted(
                actions.size(),
                actions.size() == 1 ? "step is" : "steps are",
                steps,
                actions.size() > MOST_STEPS_SHOWN ? " and so on" : ""));
  }

  private String words(Object plain) {
    return log.callEvenIfLate(
        () -> "actionName()",
        () ->
            Objects.requireNonNullElse(
                environment.actionName(form.decode(plain)), plain.toString()));
  }

  /** What tells this fault from others of its kind; null if none came. */
  private Object play(Finding.Kind kind, Lead lead, List<Object> actions) {
    taken.clear();
    return log.callEvenIfLate(
        () -> "a replay of fewer steps",
        () -> {
          try {
            return shows(kind, lead, actions) ? kind : null;
          } catch (BrokenInvariantError e) {
            return kind == Finding.Kind.BROKEN_INVARIANT ? e.getMessage() : null;
          } catch (Throwable e) {
            List<?> place = Stream.of(e.getStackTrace()).limit(1).toList();
            return kind == Finding.Kind.EXCEPTION ? List.of(e.getClass(), place) : null;
          }
        });
  }

  private boolean shows(Finding.Kind kind, Lead lead, List<Object> actions) {
    environment.random().copyFrom(lead.random());
    environment.reset(new ResetOptions(Map.of(), lead.seeded()));
    boolean[] mask = environment.actionMask();
    for (Object wanted : actions) {
      Object action = form.fit(wanted);
      if (!form.allows(mask, action)) {
        continue;
      }
      taken.add(action);
      Step<O> step = environment.step(form.decode(action));
      if (kind == Finding.Kind.REWARD_NOT_FINITE
          ? !Double.isFinite(step.reward())
          : kind == Finding.Kind.OBSERVATION_OUTSIDE_SPACE
              && !environment.observationSpace().contains(step.observation())) {
        return true;
      }
      mask = environment.actionMask();
      environment.info();
      if (step.ended()) {
        break;
      }
    }
    return false;
  }
}
