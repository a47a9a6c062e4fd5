package eu.iv4xr.rl.environment.square;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SquareWorldTest {
  private static EnvironmentRunner<long[], Integer> started(double slip) {
    var runner =
        new EnvironmentRunner<>(
            new SquareWorldRLEnvironment(new SquareWorldRLEnvironment.Config(6, slip)));
    assertArrayEquals(new long[] {3, 3}, runner.reset(0));
    return runner;
  }

  @Test
  void fourMovesReachTheGoal() {
    var runner = started(0);
    assertEquals(
        List.of(0.0, 0.0, 0.0, 1.0),
        Stream.of(0, 3, 0, 3).map(action -> runner.step(action).reward()).toList());
    assertEquals(Map.of("goal_achieved", true, "off_grid", false), runner.info());
    assertEquals(EnvironmentRunner.Phase.ENDED, runner.phase());
  }

  @Test
  void aSlipGoesDownAndAFallShowsTheCellOffTheGrid() {
    var runner = started(1);
    Step<long[]> last = Stream.of(0, 0, 0, 0).map(runner::step).toList().get(3);
    assertArrayEquals(new long[] {3, -1}, last.observation());
    assertTrue(last.terminated() && last.reward() == 0);
    assertEquals(Map.of("goal_achieved", false, "off_grid", true), runner.info());
  }

  @Test
  void theHundredthStepIsTruncated() {
    var runner = started(0);
    for (int i = 1; i <= 100; i++) {
      assertEquals(i == 100, runner.step(2 + i % 2).truncated());
    }
  }
}
