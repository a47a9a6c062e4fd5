package eu.iv4xr.rl.environment;

import static org.junit.jupiter.api.Assertions.assertEquals;

import eu.iv4xr.rl.environment.cartpole.CartPole;
import eu.iv4xr.rl.environment.check.EnvironmentCheck;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.grid.GridWorld;
import eu.iv4xr.rl.environment.square.SquareWorldRLEnvironment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BundledTest {
  static Stream<Supplier<RLEnvironment<?, ?>>> environments() {
    return Stream.of(
        () -> new SquareWorldRLEnvironment(new SquareWorldRLEnvironment.Config(6, 0.3)),
        GridWorld::new,
        CartPole::new);
  }

  @ParameterizedTest
  @MethodSource("environments")
  void eachPassesTheChecksAndSharesItsSpaces(Supplier<RLEnvironment<?, ?>> environments) {
    EnvironmentCheck.assertSound(environments);
    assertEquals(environments.get().observationSpace(), environments.get().observationSpace());
  }

  @ParameterizedTest
  @MethodSource("environments")
  void eachContinuesFromASnapshotAsItDidBefore(Supplier<RLEnvironment<?, ?>> environments) {
    var runner = new EnvironmentRunner<>(environments.get());
    runner.reset(7);
    Snapshot snapshot = runner.snapshot(runner.environment().snapshot());
    String first = play(runner);
    snapshot.restore();
    assertEquals(first, play(runner));
  }

  private static <A> String play(EnvironmentRunner<?, A> runner) {
    NumpyRandom random = new NumpyRandom(0);
    List<Object> states = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      if (runner.step(runner.environment().actionSpace().sample(random)).ended()) {
        runner.reset();
      }
      states.addAll(new TreeMap<>(runner.state()).values());
    }
    return Arrays.deepToString(states.toArray());
  }
}
