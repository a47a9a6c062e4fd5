package eu.iv4xr.rl.environment.cartpole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CartPoleTest {
  @Test
  void anEpisodeEqualsGymnasiums() {
    var runner = new EnvironmentRunner<>(new CartPole());
    runner.reset(42);
    Step<float[]> step;
    int steps = 0;
    do {
      step = runner.step(steps++ % 2);
      assertEquals(1, step.reward());
    } while (!step.ended());
    assertEquals(23, steps);
    assertArrayEquals(
        new float[] {-0.023232168f, -0.23219837f, 0.21864778f, 1.0176444f}, step.observation());
  }

  @Test
  void optionsSetTheStartAndSuttonBartoPunishesOnlyTheFall() {
    var runner = new EnvironmentRunner<>(new CartPole(new CartPole.Config(true)));
    assertArrayEquals(
        new float[] {0.203f, 0.203f, 0.203f, 0.203f},
        runner.reset(null, Map.of("low", 0.203, "high", 0.203)));
    assertEquals(List.of(0.0, -1.0), List.of(runner.step(0).reward(), runner.step(0).reward()));
    assertThrows(IllegalArgumentException.class, () -> runner.reset(null, Map.of("low", 1)));
  }
}
