package eu.iv4xr.rl.environment.check;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Harness;
import eu.iv4xr.rl.environment.testing.Invariant;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;
import org.junit.jupiter.api.Test;

class EnvironmentCheckTest {
  private record View(float[] level) {}

  /** A sound environment that reuses its observation. Each test breaks it in one way. */
  private static class Tank extends RLEnvironment<View, Integer> {
    final View view = new View(new float[1]);
    int steps;

    Tank() {
      super(
          RLSpace.dict(View.class, RLSpace.field("level", View::level, RLSpace.box(0, 100, 1))),
          RLSpace.discrete(3));
    }

    @Override
    public View reset(ResetOptions options) {
      steps = 0;
      view.level()[0] = (float) random().random();
      return view;
    }

    @Override
    public Step<View> step(Integer action) {
      steps++;
      view.level()[0] += action;
      return new Step<>(view, reward(action), steps == 20);
    }

    double reward(int action) {
      return action;
    }
  }

  private static Supplier<Tank> rewarding(ToDoubleBiFunction<Tank, Integer> reward) {
    return () ->
        new Tank() {
          @Override
          double reward(int action) {
            return reward.applyAsDouble(this, action);
          }
        };
  }

  private static Report check(Supplier<Tank> tanks) {
    return EnvironmentCheck.run(tanks, Duration.ofSeconds(4), Duration.ofSeconds(30));
  }

  private static void assertFinds(Finding.Kind kind, String words, Report report) {
    assertEquals(
        List.of(kind), report.findings().stream().map(Finding::kind).toList(), report::toString);
    assertTrue(
        assertThrows(AssertionError.class, report::assertPassed).getMessage().contains(words),
        report::toString);
  }

  @Test
  void aSoundEnvironmentPassesIsTimedAndHasEveryInstanceClosed() {
    AtomicInteger open = new AtomicInteger();
    Report report =
        check(
            () -> {
              open.incrementAndGet();
              return new Tank() {
                @Override
                public void close() {
                  open.decrementAndGet();
                }
              };
            });
    report.assertPassed();
    assertTrue(report.stepsPerSecond() > 0 && report.steps() > 0);
    assertEquals(List.of(), report.warnings());
    assertEquals(0, open.get());
  }

  private static Supplier<Tank> endless(int limit) {
    return () ->
        new Tank() {
          @Override
          public Step<View> step(Integer action) {
            return new Step<>(view, 0, false);
          }

          @Override
          public int maxEpisodeSteps() {
            return limit;
          }
        };
  }

  @Test
  void episodesThatNeverEndPassWithAWarningUnlessThereIsAStepLimit() {
    Report report = check(endless(RLEnvironment.NO_STEP_LIMIT));
    report.assertPassed();
    assertTrue(report.toString().contains("Warning: An episode had not ended"), report::toString);
    assertEquals(List.of(), check(endless(1_000_000)).warnings());
  }

  @Test
  void aLateObservationOutsideItsSpaceIsNamedByKeyAndValue() {
    assertFinds(
        Finding.Kind.OBSERVATION_OUTSIDE_SPACE,
        "step 17 of episode 1 (seed 0) is outside its space: key 'level': element 0 is 250.0",
        check(rewarding((tank, action) -> tank.view.level()[0] = tank.steps == 17 ? 250 : 0)));
  }

  @Test
  void anObservationThatInfoChangesIsFound() {
    Supplier<Tank> draining =
        () ->
            new Tank() {
              @Override
              public Map<String, ?> info() {
                view.level()[0] = 0;
                return Map.of();
              }
            };
    assertFinds(Finding.Kind.OBSERVATION_CHANGED, "Return a copy", check(draining));
  }

  @Test
  void aNanRewardIsFound() {
    assertFinds(
        Finding.Kind.REWARD_NOT_FINITE, "is NaN", check(rewarding((tank, action) -> 0.0 / action)));
  }

  @Test
  void anExceptionIsReportedWithItsAction() {
    assertFinds(
        Finding.Kind.EXCEPTION,
        "with action 0: java.lang.ArithmeticException",
        check(rewarding((tank, action) -> Math.floorDiv(1, action))));
  }

  @Test
  void aFailingConstructorIsReported() {
    assertFinds(
        Finding.Kind.EXCEPTION,
        "the constructor",
        check(
            () -> {
              throw new IllegalStateException();
            }));
  }

  @Test
  void maskedActionsAreNeverPlayed() {
    check(
            () ->
                new Tank() {
                  @Override
                  double reward(int action) {
                    return Math.floorDiv(1, action - steps % 3);
                  }

                  @Override
                  public boolean[] actionMask() {
                    int next = (steps + 1) % 3;
                    return new boolean[] {next != 0, next != 1, next != 2};
                  }
                })
        .assertPassed();
  }

  @Test
  void aMaskThatAllowsNothingIsFound() {
    assertFinds(
        Finding.Kind.NO_ACTION_ALLOWED,
        "after step 5",
        check(
            () ->
                new Tank() {
                  @Override
                  public boolean[] actionMask() {
                    return new boolean[] {steps < 5, false, false};
                  }
                }));
  }

  @Test
  void anElementThatIsAllowedNoValueHasNothingToDo() {
    RLSpace<int[]> orders = RLSpace.multiDiscrete(2, 3, 2);
    SplittableRandom random = new SplittableRandom(0);
    boolean[] some = {false, false, false, false, true, false, false};
    assertArrayEquals(new int[] {0, 2, 0}, RandomActions.draw(orders, some, random).orElseThrow());
    assertArrayEquals(new int[3], RandomActions.draw(orders, new boolean[7], random).orElseThrow());
  }

  @Test
  void chanceFromOutsideTheGeneratorIsFound() {
    assertFinds(
        Finding.Kind.SEED_NOT_REPRODUCIBLE,
        "the observation['level']",
        check(rewarding((tank, action) -> tank.view.level()[0] = (float) Math.random())));
  }

  @Test
  void aFieldThatResetForgetsIsFound() {
    assertFinds(
        Finding.Kind.STATE_LEAKS_ACROSS_RESETS,
        "the reward",
        check(
            () ->
                new Tank() {
                  int total;

                  @Override
                  double reward(int action) {
                    return total += action;
                  }
                }));
  }

  @Test
  void stateSharedBetweenInstancesIsFound() {
    AtomicInteger shared = new AtomicInteger();
    assertFinds(
        Finding.Kind.INSTANCES_INTERFERE,
        "static fields",
        check(
            () ->
                new Tank() {
                  @Override
                  public View reset(ResetOptions options) {
                    shared.set(0);
                    return super.reset(options);
                  }

                  @Override
                  double reward(int action) {
                    return shared.addAndGet(action);
                  }
                }));
  }

  @Test
  void aStepThatHangsIsReportedWithItsStack() {
    Semaphore never = new Semaphore(0);
    Report report =
        EnvironmentCheck.run(
            rewarding(
                (tank, action) -> {
                  never.acquireUninterruptibly();
                  return 0;
                }),
            Duration.ofSeconds(30),
            Duration.ofSeconds(1));
    never.release();
    assertFinds(Finding.Kind.HANG, "acquireUninterruptibly", report);
  }

  @Test
  void aBrokenInvariantIsFoundUnderAnyBudget() {
    class Strict extends Tank {
      @Invariant("the level stays low")
      @SuppressWarnings("UnusedMethod") // Called by reflection.
      boolean low() {
        return view.level()[0] < 10;
      }
    }
    assertFinds(Finding.Kind.BROKEN_INVARIANT, "the level stays low", check(Strict::new));
  }

  @Test
  void aFaultComesWithTheFewestStepsThatShowIt() {
    class Latch extends RLEnvironment<Integer, Integer> {
      private boolean armed;

      Latch() {
        super(RLSpace.discrete(1), RLSpace.discrete(100));
      }

      @Override
      public Integer reset(ResetOptions options) {
        armed = false;
        return 0;
      }

      @Override
      public Step<Integer> step(Integer action) {
        Objects.checkIndex(armed ? action : 0, 90);
        armed |= action == 42;
        return new Step<>(0, 0, false);
      }
    }
    assertFinds(
        Finding.Kind.EXCEPTION, "2 steps are enough: 42, 90.", EnvironmentCheck.run(Latch::new));
  }

  @Test
  void anEnvironmentWhoseInvariantsAreCheckedAlreadyGetsNoSecondCheck() {
    AtomicInteger checks = new AtomicInteger();
    class Counted extends Tank {
      @Invariant
      @SuppressWarnings("UnusedMethod") // Called by reflection.
      boolean counted() {
        return checks.incrementAndGet() > 0;
      }
    }
    new EnvironmentRunner<>(Harness.make(() -> Harness.make(Counted::new))).reset(0);
    assertEquals(1, checks.get());
  }

  @Test
  void aSlowConstructorDoesNotUseUpTheBudget() {
    AtomicInteger made = new AtomicInteger();
    class Slow extends Tank {
      Slow() {
        long until = System.nanoTime() + (made.getAndIncrement() == 0 ? 3_100_000_000L : 0);
        while (System.nanoTime() - until < 0) {
          LockSupport.parkNanos(10_000_000);
        }
      }
    }
    EnvironmentCheck.run(Slow::new, Duration.ofSeconds(3), Duration.ofSeconds(30)).assertPassed();
  }

  @Test
  void aCheckThatRanOutOfTimeDoesNotPass() {
    assertFinds(
        Finding.Kind.UNFINISHED,
        "more time",
        EnvironmentCheck.run(Tank::new, Duration.ZERO, Duration.ofSeconds(30)));
  }
}
