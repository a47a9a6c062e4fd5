package eu.iv4xr.rl.environment.check;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.multi.Situation;
import eu.iv4xr.rl.environment.multi.Situation.View;
import eu.iv4xr.rl.environment.testing.episodes.ActionForm;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plays one instance at random, and notes what is wrong with each outcome. */
final class Player<O, A> implements AutoCloseable {
  private static final int LONGEST_EPISODE = 5000;
  private static final int PREPARED_ACTIONS = 256;
  private static final int COMPARED_STEPS = 50;

  private final Logbook log;
  private final RLEnvironment<O, A> environment;
  private final EnvironmentRunner<O, A> runner;
  private final ActionForm<A> form;
  private final List<Object> taken = new ArrayList<>();
  private NumpyRandom randomBeforeReset;
  private SplittableRandom choices;
  private long seed;
  private int episode;
  private int stepCount;
  private boolean gaveUpAnEpisode;
  private Step<O> latest;
  private boolean[] mask;

  private Player(RLEnvironment<O, A> environment, Logbook log) {
    this.log = log;
    this.environment = environment;
    this.runner = new EnvironmentRunner<>(environment);
    form = new ActionForm<>(environment.actionSpace());
  }

  static Player<?, ?> create(Supplier<? extends RLEnvironment<?, ?>> environments, Logbook log) {
    return log.construct(() -> new Player<>((RLEnvironment<?, ?>) environments.get(), log));
  }

  /** Reseeds the environment and the choice of actions, and starts an episode. */
  void start(long newSeed) {
    seed = newSeed;
    episode = 0;
    choices = new SplittableRandom(seed);
    environment.random().seed(BigInteger.valueOf(seed));
    reset();
  }

  /** Takes a step, or starts the next episode. */
  void advance() {
    // The runner would stop at the first fault in an observation, and hide the others.
    if (latest.ended() || stepCount == runner.maxEpisodeSteps() || stepCount == LONGEST_EPISODE) {
      gaveUpAnEpisode |= stepCount == LONGEST_EPISODE && !latest.ended();
      reset();
      return;
    }
    Optional<A> action =
        log.call(
            () -> "drawing an action",
            () -> RandomActions.draw(environment.actionSpace(), mask, choices));
    if (action.isEmpty()) {
      log.add(
          Finding.Kind.NO_ACTION_ALLOWED,
          "The mask allows no action after "
              + when()
              + ", but the episode goes on. End it there, or allow an action that does nothing.");
      reset();
      return;
    }
    stepCount++;
    taken.add(log.call(() -> "encoding an action", () -> form.encode(action.get())));
    try {
      latest =
          log.call(
              () -> when() + " with action " + Moment.show(action.get()),
              () -> Objects.requireNonNull(environment.step(action.get()), "step() returned null"));
      log.countStep();
      inspect();
    } finally {
      log.lead(() -> new Shortening.Lead(randomBeforeReset, episode == 1, List.copyOf(taken)));
    }
  }

  /** Adds to each fault of a step the fewest steps that show it. */
  void shortenFindings() {
    Shortening<O, A> shortening = new Shortening<>(environment, log);
    log.leads()
        .forEach(
            (kind, lead) -> shortening.of(kind, lead).ifPresent(text -> log.extend(kind, text)));
  }

  Moment moment() {
    return moment(latest);
  }

  private Moment moment(Step<O> step) {
    return log.call(
        () -> "encoding the observation of " + when(),
        () -> Moment.of(when(), environment.observationSpace(), step, mask));
  }

  /** Warns if there is no step limit, and an episode went on for as long as it was played. */
  void warnOfEndlessEpisodes() {
    boolean endless = gaveUpAnEpisode || (episode == 1 && !latest.ended());
    if (endless && runner.maxEpisodeSteps() == RLEnvironment.NO_STEP_LIMIT) {
      log.warn(
          String.format(
              Locale.ROOT,
              "An episode had not ended after %,d steps, and there is no step limit. A trainer learns of no return until one ends. Override maxEpisodeSteps(), or pass max_episode_steps.",
              gaveUpAnEpisode ? LONGEST_EPISODE : stepCount));
    }
  }

  /** Calls what a client can ask for between steps. */
  void askForTheRest() {
    log.call(() -> "state()", environment::state);
    for (RenderMode mode : log.call(() -> "renderModes()", environment::renderModes)) {
      log.call(
          () -> "rendering as " + mode,
          () ->
              Objects.requireNonNull(
                  mode == RenderMode.ANSI ? environment.renderText() : environment.render(),
                  "it returned null"));
    }
  }

  /** Steps a second through a runner, with no inspection. The first half of the time warms up. */
  double speed(long nanos) {
    List<A> actions = new ArrayList<>();
    log.call(
        () -> "the timed run",
        () -> {
          Stream.generate(() -> environment.actionSpace().sample(choices))
              .limit(PREPARED_ACTIONS)
              .forEach(actions::add);
          return runner.reset();
        });
    stepFor(nanos / 2, actions);
    return stepFor(nanos / 2, actions);
  }

  private double stepFor(long nanos, List<A> actions) {
    long start = System.nanoTime();
    long steps = 0;
    // Rounds grow, so that reading the clock costs a fast environment nothing.
    do {
      int count = (int) Math.min(PREPARED_ACTIONS, steps / 16 + 1);
      long done = steps;
      steps += log.call(() -> "the timed run", () -> stepThrough(actions, done, count));
    } while (System.nanoTime() - start < nanos);
    return steps * 1e9 / (System.nanoTime() - start);
  }

  private int stepThrough(List<A> actions, long done, int count) {
    for (int i = 0; i < count; i++) {
      boolean[] allowed = runner.actionMask();
      A action =
          allowed == null
              ? actions.get((int) ((done + i) % PREPARED_ACTIONS))
              : RandomActions.draw(environment.actionSpace(), allowed, choices).orElse(null);
      if (action == null || runner.stepUnchecked(action).ended()) {
        runner.reset();
      }
    }
    return count;
  }

  private void reset() {
    episode++;
    stepCount = 0;
    taken.clear();
    randomBeforeReset = new NumpyRandom();
    randomBeforeReset.copyFrom(environment.random());
    latest =
        new Step<>(
            log.call(this::when, () -> environment.reset(new ResetOptions(Map.of(), episode == 1))),
            0,
            false);
    inspect();
  }

  private void inspect() {
    Optional<String> outside =
        log.call(
            () -> "checking the observation of " + when(),
            () -> environment.observationSpace().whyOutside(latest.observation(), false));
    outside.ifPresent(
        fault ->
            log.add(
                Finding.Kind.OBSERVATION_OUTSIDE_SPACE,
                "The observation of "
                    + when()
                    + " is outside its space: "
                    + fault
                    + ". Mend the value, or widen the space."));
    if (!Double.isFinite(latest.reward())) {
      log.add(
          Finding.Kind.REWARD_NOT_FINITE,
          "The reward of "
              + when()
              + " is "
              + latest.reward()
              + ", which ruins training. Look for a division by zero or a root or logarithm of a negative number.");
    }
    boolean compared = outside.isEmpty() && episode == 1 && stepCount < COMPARED_STEPS;
    Map<String, String> before = compared ? moment().withoutMask() : null;
    if (compared && latest.observation() instanceof Situation<?> situation) {
      compareViews(situation, before);
    }
    mask = log.call(() -> "actionMask() after " + when(), runner::actionMask);
    log.call(() -> "info() after " + when(), runner::info);
    if (compared && !before.equals(moment().withoutMask())) {
      log.add(
          Finding.Kind.OBSERVATION_CHANGED,
          "The observation of "
              + when()
              + " changed after it was returned, by the time that actionMask() and info() had run. Return a copy.");
    }
  }

  /** Encodes each agent's Java value again, now that the other agents have been observed. */
  @SuppressWarnings("unchecked")
  private <V> void compareViews(Situation<V> situation, Map<String, String> sent) {
    Map<String, View<V>> views = new LinkedHashMap<>();
    situation
        .agents()
        .forEach(
            (agent, v) ->
                views.put(
                    agent,
                    new View<>(
                        v.observation(), v.mask(), v.reward(), v.terminated(), v.truncated())));
    O again = (O) new Situation<>(views, situation.turn(), situation.globalState());
    Map<String, String> kept =
        moment(new Step<>(again, latest.reward(), latest.terminated(), latest.truncated()))
            .withoutMask();
    sent.keySet().stream()
        .filter(part -> !sent.get(part).equals(kept.get(part)))
        .findFirst()
        .ifPresent(
            part ->
                log.add(
                    Finding.Kind.OBSERVATION_CHANGED,
                    "After "
                        + when()
                        + ", "
                        + part
                        + " changed when a later agent was observed, so Java code that reads the Situation gets another agent's value. Let observe() return a new object for each agent, or a record."));
  }

  private String when() {
    return (stepCount == 0 ? "the reset" : "step " + stepCount)
        + " of episode "
        + episode
        + " (seed "
        + seed
        + ")";
  }

  @Override
  public void close() {
    log.callEvenIfLate(
        () -> "close()",
        () -> {
          environment.close();
          return null;
        });
  }
}
