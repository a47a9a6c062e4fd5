package eu.iv4xr.rl.environment.generic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SystemEnvironmentTest {
  private static final class Counter {
    int value;
  }

  private record Count(int value) {}

  private record Cells(int[] values) {}

  private record Log(List<Integer> entries) {}

  private record Crowd(List<Counter> members) {}

  private record Level(int[] walls, int position) {}

  /** Runs commands 1 to n against a state that {@code next} makes, and gives the rewards. */
  private static <W> List<Double> rewards(int n, IntFunction<W> next, RLReward<W, Integer> reward) {
    var environment =
        new SystemEnvironment<W, Integer, Integer, Integer>(
            RLObservation.of(RLSpace.discrete(1), world -> 0),
            RLAction.of(RLSpace.discrete(n + 1)),
            reward,
            RLEndCondition.never()) {
          @Override
          protected W start(ResetOptions options) {
            return next.apply(0);
          }

          @Override
          protected W execute(Integer command) {
            return next.apply(command);
          }
        };
    environment.reset(ResetOptions.NONE);
    return IntStream.rangeClosed(1, n).mapToObj(i -> environment.step(i).reward()).toList();
  }

  private static <W> void assertRefused(IntFunction<W> next, String place) {
    String message =
        assertThrows(
                IllegalStateException.class,
                () -> rewards(500, next, (before, command, after) -> 0))
            .getMessage();
    assertTrue(message.contains(place) && message.contains("RLReward.changeIn"), message);
  }

  private static IntFunction<Counter> live() {
    Counter counter = new Counter();
    return i -> {
      counter.value = i * i;
      return counter;
    };
  }

  @Test
  void valuesAndCopiesGiveATrueBefore() {
    assertEquals(
        List.of(1.0, 3.0),
        rewards(
            2, i -> new Count(i * i), (before, command, after) -> after.value() - before.value()));
    assertEquals(
        Collections.nCopies(3000, 1.0),
        rewards(
            3000,
            i -> new Cells(new int[] {i}),
            (before, command, after) -> after.values()[0] - before.values()[0]));
  }

  @Test
  void aSharedArrayThatNeverChangesIsAllowed() {
    int[] walls = {1, 2};
    assertEquals(
        Collections.nCopies(50, 1.0),
        rewards(
            50,
            i -> new Level(walls, i),
            (before, command, after) -> after.position() - before.position()));
  }

  @Test
  void aLiveSystemNeedsNoCopyForAScoreOrTheLaterState() {
    RLReward<Counter, Integer> change = RLReward.changeIn(counter -> counter.value);
    assertEquals(List.of(1.0, 3.0), rewards(2, live(), change));
    assertEquals(
        List.of(1.0, 5.0),
        rewards(
            2,
            live(),
            change
                .plus(RLReward.of(counter -> counter.value))
                .plus(RLReward.ofCommand(command -> -command))));
  }

  @Test
  void aLiveSystemNeedsNoCopyForARewardOverFreshObservations() {
    RLObservation<Counter, Integer> view =
        RLObservation.of(RLSpace.discrete(9), counter -> counter.value);
    assertEquals(
        List.of(1.0, 3.0),
        rewards(2, live(), RLReward.over(view, (before, command, after) -> after - before)));
  }

  @Test
  void theLiveSystemItselfIsRefusedAsBefore() {
    assertRefused(live(), "value");
  }

  @Test
  void aFreshRecordAroundALiveArrayIsRefusedEvenIfItFirstChangesLate() {
    int[] values = {0};
    assertRefused(
        i -> {
          values[0] = i / 400;
          return new Cells(values);
        },
        "values");
  }

  @Test
  void aFreshViewOfALiveListIsRefused() {
    List<Integer> entries = new ArrayList<>(List.of(0));
    assertRefused(
        i -> {
          entries.set(0, i / 400);
          return new Log(Collections.unmodifiableList(entries));
        },
        "entries");
  }

  @Test
  void aCopiedListOfLiveObjectsIsRefusedEvenIfItStartsEmpty() {
    IntFunction<Counter> member = live();
    assertRefused(i -> new Crowd(i < 400 ? List.of() : List.of(member.apply(i))), "value");
  }

  @Test
  void aLiveCounterOfTheJdkIsRefused() {
    AtomicInteger counter = new AtomicInteger();
    assertRefused(
        i -> {
          counter.set(i);
          return counter;
        },
        "AtomicInteger");
  }
}
