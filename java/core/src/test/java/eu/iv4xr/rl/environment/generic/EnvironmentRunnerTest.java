package eu.iv4xr.rl.environment.generic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvironmentRunnerTest {
  /** Action 1 ends the episode, 2 throws and 3 leaves the space. */
  private static final class Dice extends RLEnvironment<Integer, Integer> {
    Dice() {
      super(RLSpace.discrete(1000), RLSpace.discrete(4));
    }

    @Override
    public Integer reset(ResetOptions options) {
      return random().integers(1000);
    }

    @Override
    public Step<Integer> step(Integer action) {
      if (action == 2) {
        throw new ArithmeticException();
      }
      return new Step<>(action == 3 ? -1 : random().integers(1000), 0, action == 1);
    }
  }

  private final EnvironmentRunner<Integer, Integer> runner = new EnvironmentRunner<>(new Dice(), 2);

  @Test
  void aSeedRestartsTheStreamAndNoSeedContinuesIt() {
    NumpyRandom expected = new NumpyRandom(5);
    runner.reset(9);
    assertEquals(expected.integers(1000), runner.reset(5));
    assertEquals(expected.integers(1000), runner.reset());
  }

  @Test
  void theLimitTruncatesAndARealEndTerminates() {
    runner.reset(0);
    assertFalse(runner.step(0).ended());
    Step<Integer> cut = runner.step(0);
    assertTrue(cut.truncated() && !cut.terminated());
    runner.reset();
    Step<Integer> end = runner.step(1);
    assertTrue(end.terminated() && !end.truncated());
  }

  @Test
  void aStepOutsideAnEpisodeAsksForAReset() {
    assertThrows(ResetNeededException.class, () -> runner.step(0));
    runner.reset();
    runner.step(1);
    assertThrows(ResetNeededException.class, () -> runner.step(0));
    runner.reset();
    assertThrows(ArithmeticException.class, () -> runner.step(2));
    assertThrows(ResetNeededException.class, () -> runner.step(0));
  }

  @Test
  void aBadActionStepsNothing() {
    runner.reset();
    assertThrows(InvalidActionException.class, () -> runner.step(9));
    runner.step(0);
    assertEquals(Map.of("episode_id", 1L, "step_count", 1L), runner.state());
  }

  @Test
  void theFirstStepsObservationIsChecked() {
    runner.reset();
    assertTrue(
        assertThrows(IllegalStateException.class, () -> runner.step(3))
            .getMessage()
            .contains("-1 is not an integer from 0 to 999"));
  }

  @Test
  void aSnapshotRestoresTheGeneratorAndTheStepCount() {
    runner.reset(1);
    runner.step(0);
    Snapshot snapshot = runner.snapshot(() -> {});
    Step<Integer> last = runner.step(0);
    snapshot.restore();
    assertEquals(last, runner.step(0));
  }
}
