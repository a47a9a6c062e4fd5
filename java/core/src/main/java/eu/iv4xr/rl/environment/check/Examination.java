package eu.iv4xr.rl.environment.check;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The checks themselves, sized to the time that is left. */
final class Examination implements Runnable {
  private static final int RANDOM_STEPS = 20_000;
  private static final int LONGEST_PLAY = 400;
  private static final int SHORTEST_PLAY = 3;
  private static final int SEEDS = 3;
  private static final long OTHER_SEED = 1000;
  private static final long TIMED_NANOS = 300_000_000;

  /** A seed is played six times over, and half of the time is kept in hand. */
  private static final int SHARES_OF_TIME = SEEDS * 6 * 2;

  private final Supplier<? extends RLEnvironment<?, ?>> environments;
  private final Logbook log;
  private int playLength = LONGEST_PLAY;
  private boolean compared;

  Examination(Supplier<? extends RLEnvironment<?, ?>> environments, Logbook log) {
    this.environments = environments;
    this.log = log;
  }

  @Override
  public void run() {
    attempt(this::playAtRandom);
    attempt(this::compareSeeds);
    attempt(this::shortenFindings);
    if (!compared && log.report().passed()) {
      log.add(
          Finding.Kind.UNFINISHED,
          "The time ran out before seeds, resets and instances were compared. Give the check more time.");
    }
  }

  private static void attempt(Runnable check) {
    try {
      check.run();
    } catch (Logbook.Stop stop) {
      // Any cause is in the logbook, and the next check may still have something to say.
    }
  }

  private void playAtRandom() {
    try (Player<?, ?> player = Player.create(environments, log)) {
      player.start(0);
      long start = System.nanoTime();
      long allowed = log.nanosLeft() / 5;
      int steps = 0;
      do {
        player.advance();
      } while (++steps < RANDOM_STEPS && System.nanoTime() - start < allowed);
      long nanosPerStep = 1 + (System.nanoTime() - start) / steps;
      playLength =
          (int)
              Math.max(
                  SHORTEST_PLAY,
                  Math.min(LONGEST_PLAY, log.nanosLeft() / SHARES_OF_TIME / nanosPerStep));
      player.warnOfEndlessEpisodes();
      player.askForTheRest();
      if (log.report().passed()) {
        log.setSpeed(player.speed(Math.min(TIMED_NANOS, allowed / 4)));
      }
    }
  }

  private void shortenFindings() {
    if (!log.leads().isEmpty()) {
      try (Player<?, ?> player = Player.create(environments, log)) {
        player.shortenFindings();
      }
    }
  }

  private void compareSeeds() {
    for (long seed = 1; seed <= SEEDS; seed++) {
      List<Moment> expected = playFresh(seed);
      if (!reproduces(seed, expected)) {
        return;
      }
      Optional<String> leak = Moment.difference(expected, playUsed(seed));
      Optional<String> interference = Moment.difference(expected, playBesideAnother(seed));
      // Chance that strikes seldom can pass once, and would then be blamed on the wrong cause.
      if ((leak.isPresent() || interference.isPresent()) && !reproduces(seed, expected)) {
        return;
      }
      leak.ifPresent(
          difference ->
              log.add(
                  Finding.Kind.STATE_LEAKS_ACROSS_RESETS,
                  "State leaks across resets: a used instance plays a seed differently from a new one; "
                      + difference
                      + ". Make reset() set every field that a step changes."));
      interference.ifPresent(
          difference ->
              log.add(
                  Finding.Kind.INSTANCES_INTERFERE,
                  "Instances affect each other: one plays a seed differently while another is stepped; "
                      + difference
                      + ". Look for static fields, singletons, files and ports that they share."));
      compared = true;
    }
  }

  private boolean reproduces(long seed, List<Moment> expected) {
    Optional<String> difference = Moment.difference(expected, playFresh(seed));
    difference.ifPresent(
        text ->
            log.add(
                Finding.Kind.SEED_NOT_REPRODUCIBLE,
                "The same seed and actions do not give the same episode in a new instance; "
                    + text
                    + ". Take all chance from random(), not from Math.random(), new Random(), the clock or the order of a hash set, and keep no state in static fields."));
    return difference.isEmpty();
  }

  private List<Moment> playFresh(long seed) {
    try (Player<?, ?> player = Player.create(environments, log)) {
      return play(player, seed, () -> {});
    }
  }

  private List<Moment> playUsed(long seed) {
    try (Player<?, ?> player = Player.create(environments, log)) {
      play(player, seed + OTHER_SEED, () -> {});
      return play(player, seed, () -> {});
    }
  }

  private List<Moment> playBesideAnother(long seed) {
    try (Player<?, ?> player = Player.create(environments, log);
        Player<?, ?> other = Player.create(environments, log)) {
      other.start(seed + OTHER_SEED);
      return play(player, seed, other::advance);
    }
  }

  private List<Moment> play(Player<?, ?> player, long seed, Runnable meanwhile) {
    player.start(seed);
    List<Moment> moments = new ArrayList<>(List.of(player.moment()));
    for (int i = 0; i < playLength; i++) {
      player.advance();
      // Before the moment is taken, so that an array which both instances fill shows too.
      meanwhile.run();
      moments.add(player.moment());
    }
    return moments;
  }
}
