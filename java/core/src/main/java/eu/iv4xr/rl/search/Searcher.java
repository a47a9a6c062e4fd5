package eu.iv4xr.rl.search;

import eu.iv4xr.rl.policy.Policy;
import eu.iv4xr.rl.policy.PolicyException;
import eu.iv4xr.rl.policy.RemotePolicy;
import eu.iv4xr.rl.search.findings.SetupException;
import eu.iv4xr.rl.search.probes.Feedback;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;

/** Plays episodes on one instance until the search is stopped. */
final class Searcher<O, A> {
  /** What an episode does, besides drawing each action afresh. */
  private enum Habit {
    NONE,
    /** Repeating fills counters, which reach no new code. */
    SAME_ACTION,
    SAME_COMMAND,
    /** It borrows runs of steps that have reached rare code. */
    PHRASES
  }

  private static final Habit[] HABITS = {
    Habit.NONE,
    Habit.NONE,
    Habit.NONE,
    Habit.SAME_ACTION,
    Habit.SAME_COMMAND,
    Habit.PHRASES,
    Habit.PHRASES,
    Habit.PHRASES
  };
  private static final double REPEAT_CHANCE = 0.7;

  private static final int SHORTEST_ROLLOUT = 3;
  private static final int SHORTEST_EPISODE = 16;

  /** The first steps are drawn evenly, which is the quickest way to a shallow fault. */
  private static final int EVEN_STEPS = 100;

  private static final int RESET_COST = 4;
  private static final int EARLIER_SUSPECTS = 4;

  private final Instance<O, A> instance;
  private final Settings settings;
  private final Feedback feedback;
  private final Tally tally;
  private final SplittableRandom random;
  private final Draws draws;
  private final Deque<Object> planned = new ArrayDeque<>();
  private final Deque<Trail> earlier = new ArrayDeque<>();

  /** Null unless the search is guided. */
  private final Guide guide;

  /** Null unless a trained one plays. */
  private Policy<O, A> policy;

  private long steps;

  Searcher(
      Instance<O, A> instance,
      Subject subject,
      Feedback feedback,
      Tally tally,
      SplittableRandom random) {
    this.instance = instance;
    this.settings = subject.settings;
    this.feedback = feedback;
    this.tally = tally;
    this.random = random;
    boolean guided = settings.policy.equals(Settings.GUIDED);
    draws = new Draws(instance, feedback, subject.probes.constants(), random);
    guide = guided ? new Guide(feedback, new Glance(draws), tally.discoveries) : null;
  }

  void run() {
    try (Policy<O, A> trained = connect()) {
      policy = trained;
      tally.start();
      do {
        episode();
      } while (!tally.stopped);
    } catch (PolicyException e) {
      throw new SetupException("the policy failed: " + e.getMessage(), null);
    }
  }

  private Policy<O, A> connect() {
    return settings.policyAddress == null
        ? null
        : RemotePolicy.at(settings.policyAddress)
            .timeout(settings.timeout)
            .connect(instance.environment);
  }

  private void episode() {
    Trail way = guide == null ? null : guide.start(random);
    boolean notable = guide != null && random.nextInt(way == null ? 3 : 2) == 0;
    feedback.startEpisode(notable);
    draws.startEpisode(notable, guide == null || (way == null && steps < EVEN_STEPS));
    planned.clear();
    boolean newFault = false;
    try {
      instance.reset(new Trail(way == null ? random.nextInt(Integer.MAX_VALUE) : way.seed));
      if (instance.isOver() && steps == 0 && earlier.size() == EARLIER_SUSPECTS) {
        throw new SetupException("the action mask allows nothing at the start of an episode", null);
      } else if (guide != null) {
        guide.noteReset(instance);
      }
      if (way != null) {
        follow(way);
      }
      goOn(
          guide == null ? settings.depth : way == null ? freshLength() : way.length + rollout(way));
      instance.settle(false);
    } catch (SetupException | PolicyException e) {
      throw e;
    } catch (Throwable e) {
      newFault = tally.add(instance.sight(e, tally.seconds(), earlier));
    }
    int length = instance.trail().length;
    steps += length;
    tally.countEpisode(length);
    if (guide != null) {
      guide.end(length + RESET_COST, newFault);
    }
    if (earlier.size() == EARLIER_SUSPECTS) {
      earlier.removeLast();
    }
    earlier.addFirst(instance.trail());
  }

  /** Even on a logarithmic scale, up to a limit that grows with the steps taken so far. */
  private int freshLength() {
    double longest = Math.min(settings.depth, 4.0 * SHORTEST_EPISODE + steps / 8.0);
    double shortest = Math.min(longest, SHORTEST_EPISODE);
    return (int) Math.ceil(shortest * Math.pow(longest / shortest, random.nextDouble()));
  }

  /** Pareto's law gives short and long rollouts equal shares of the steps. Few are very long. */
  private int rollout(Trail way) {
    int longest = random.nextInt(16) == 0 ? settings.depth : SHORTEST_EPISODE + way.length;
    return (int) Math.min(longest, SHORTEST_ROLLOUT / (1 - random.nextDouble()));
  }

  /**
   * Plays a way again, now and then with some steps cut out, which makes ways shorter and varies
   * their states. It stops where a system that depends on more than its seed has gone another way.
   */
  private void follow(Trail way) {
    Trail[] steps = way.steps();
    int cut =
        random.nextInt(4) == 0 ? random.nextInt(steps.length) >> random.nextInt(4) : steps.length;
    for (int i = 0; i < cut; i++) {
      if (!canGoOn(settings.depth) || !instance.form.allows(instance.mask(), steps[i].action)) {
        return;
      }
      instance.step(steps[i]);
    }
    if (cut < steps.length) {
      planned.addAll(way.last(steps.length - resumption(steps, cut)));
    } else if (!instance.isOver()) {
      planned.add(draws.inTurn(instance.form, instance.mask(), way.turns++));
    }
  }

  /** Where to go on after a cut: mostly where the observation was last as it is now. */
  private int resumption(Trail[] steps, int cut) {
    for (int i = steps.length - 1; i > cut; i--) {
      if (steps[i - 1].state == instance.trail().state && random.nextInt(4) > 0) {
        return i;
      }
    }
    return cut + 1 + (random.nextInt(steps.length - cut) >> random.nextInt(4));
  }

  /** However short the search is, it takes a step. */
  private boolean canGoOn(int length) {
    int taken = instance.trail().length;
    return !instance.isOver() && taken < length && (!tally.stopped || steps + taken == 0);
  }

  private void goOn(int wanted) {
    int length = Math.min(wanted, settings.depth);
    Habit habit =
        guide == null || steps < EVEN_STEPS ? Habit.NONE : HABITS[random.nextInt(HABITS.length)];
    while (canGoOn(length)) {
      Trail trail = instance.trail();
      if (habit == Habit.PHRASES && planned.isEmpty() && random.nextInt(3) == 0) {
        planned.addAll(guide.phrase(random));
      }
      Object action = policy != null ? advice() : planned.poll();
      if (action == null && habit == Habit.SAME_ACTION && random.nextDouble() < REPEAT_CHANCE) {
        action = trail.action;
      }
      if (action == null || !instance.form.allows(instance.mask(), action)) {
        double keep = habit == Habit.SAME_COMMAND ? REPEAT_CHANCE : 0;
        action = draws.next(instance.form, instance.mask(), keep);
      }
      feedback.clear();
      instance.step(new Trail(trail, action));
      if (guide != null && canGoOn(settings.depth)) {
        guide.note(instance);
      }
    }
  }

  private Object advice() {
    return instance.form.encode(policy.act(instance.observation(), instance.mask()));
  }
}
