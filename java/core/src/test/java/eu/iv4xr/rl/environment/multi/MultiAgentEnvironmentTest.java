package eu.iv4xr.rl.environment.multi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.InvalidActionException;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class MultiAgentEnvironmentTest {
  /** Does as each test says, and uses one array for every agent's observation. */
  private static final class Scripted extends TurnBasedEnvironment<float[], Integer> {
    Runnable onStart = () -> {};
    Runnable onAct = () -> {};
    boolean[] mask = {true, false};
    private final float[] buffer = new float[1];

    Scripted(String... names) {
      super(Stream.of(names).map(Scripted::agent).toList());
    }

    private static Agent<float[], Integer> agent(String name) {
      return new Agent<>(name, RLSpace.box(0, 255, 1), RLSpace.discrete(2), true);
    }

    @Override
    protected void start(ResetOptions options) {
      onStart.run();
    }

    @Override
    protected void act(String agent, Integer action) {
      onAct.run();
    }

    @Override
    protected float[] observe(String agent) {
      buffer[0] = agent.charAt(0);
      return buffer;
    }

    @Override
    protected boolean[] actionMask(String agent) {
      return mask;
    }
  }

  private final Scripted game = new Scripted("a", "b", "c");
  private final EnvironmentRunner<Situation<float[]>, Map<String, Integer>> runner =
      new EnvironmentRunner<>(game);

  private Step<Situation<float[]>> move(String agent, Runnable effect) {
    game.onAct = effect;
    return runner.step(Map.of(agent, 0));
  }

  private static void assertRefused(String words, Executable call) {
    String message = assertThrows(RuntimeException.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }

  @Test
  void theTurnGoesRoundTheActiveAgentsUnlessItIsGiven() {
    assertEquals("a", runner.reset().turn());
    assertEquals("c", move("a", () -> game.terminate("b")).observation().turn());
    assertEquals("c", move("c", () -> game.giveTurn("c")).observation().turn());
    assertEquals("a", move("c", () -> {}).observation().turn());
  }

  @Test
  void anAgentIsSeenFromItsJoiningToTheStepThatEndsIt() {
    game.onStart = () -> game.hold("a");
    assertEquals(Set.of("b", "c"), runner.reset().agents().keySet());
    assertEquals(3, move("b", () -> game.join("a")).observation().agents().size());
    assertTrue(move("c", () -> game.truncate("b")).observation().of("b").truncated());
    assertEquals(Set.of("a", "c"), move("a", () -> {}).observation().agents().keySet());
    assertEquals(List.of("a", "c"), game.agents());
  }

  @Test
  void rewardsAddUpWithinAStepAndStartAfreshInTheNext() {
    runner.reset();
    Step<Situation<float[]>> step =
        move("a", () -> List.of("b", "b", "c").forEach(agent -> game.reward(agent, 1.5)));
    assertEquals(3, step.observation().of("b").reward());
    assertEquals(4.5, step.reward());
    assertEquals(0, move("b", () -> {}).reward());
  }

  @Test
  void theEpisodeEndsWithItsLastAgent() {
    runner.reset();
    assertFalse(move("a", () -> game.terminate("a")).ended());
    assertTrue(move("b", game::terminateAll).terminated());
    runner.reset();
    Step<?> cut = move("a", () -> game.agents().forEach(game::truncate));
    assertTrue(cut.truncated() && !cut.terminated());
  }

  @Test
  void oneArrayMayServeEveryAgent() {
    Situation<float[]> first = runner.reset();
    assertArrayEquals(new float[] {'a'}, first.of("a").observation());
    assertArrayEquals(new float[] {'c'}, first.of("c").observation());
  }

  @Test
  void onlyTheAgentToMoveHasLegalActions() {
    Situation<float[]> first = runner.reset();
    assertArrayEquals(new boolean[] {true, false}, first.of("a").mask());
    assertArrayEquals(new boolean[] {false, false}, first.of("b").mask());
  }

  @Test
  void theJointSpacesContainTheirSamples() {
    NumpyRandom random = new NumpyRandom(1);
    for (int i = 0; i < 50; i++) {
      assertTrue(game.observationSpace().contains(game.observationSpace().sample(random)));
      assertTrue(game.actionSpace().contains(game.actionSpace().sample(random)));
    }
  }

  @Test
  void aMoveMustComeFromTheAgentToMoveAndLieInItsSpace() {
    runner.reset();
    assertThrows(InvalidActionException.class, () -> runner.step(Map.of("a", 2)));
    assertRefused("no action for 'a'", () -> runner.step(Map.of("b", 0)));
  }

  @Test
  void mistakesInAStepAreNamed() {
    Map<String, Runnable> mistakes =
        Map.of(
            "reward(\"c\") is not possible: that agent has left", () -> game.reward("c", 1),
            "join(\"c\") is not possible: that agent has left", () -> game.join("c"),
            "join(\"a\") is not possible: that agent has already", () -> game.join("a"),
            "the active agents are [a, b]", () -> game.giveTurn("c"),
            "'z' is not among [a, b, c]", () -> game.terminate("z"),
            "hold() belongs in start()", () -> game.hold("a"));
    mistakes.forEach(
        (words, mistake) -> {
          runner.reset();
          move("a", () -> game.terminate("c"));
          assertRefused(words, () -> move("b", mistake));
        });
  }

  @Test
  void mistakesInSettingUpAreNamed() {
    assertRefused("each with its own name", () -> new Scripted("a", "a"));
    game.onStart = () -> game.reward("a", 1);
    assertRefused("reward() belongs in act()", runner::reset);
    game.onStart = () -> game.agents().forEach(game::hold);
    assertRefused("held every agent", runner::reset);
    game.onStart = () -> game.mask = new boolean[3];
    assertRefused("gave 3 flags, but its action space needs 2", runner::reset);
  }
}
