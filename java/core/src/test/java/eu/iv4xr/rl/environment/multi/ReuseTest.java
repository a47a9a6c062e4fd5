package eu.iv4xr.rl.environment.multi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.check.EnvironmentCheck;
import eu.iv4xr.rl.environment.derived.Size;
import eu.iv4xr.rl.environment.derived.Spaces;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class ReuseTest {
  public record Sight(@Size(1) float[] cells) {}

  /** The agents "1" and "2" observe what a function makes of their numbers. */
  private static final class Pair<O> extends SimultaneousEnvironment<O, Integer> {
    private final IntFunction<O> observations;

    Pair(RLSpace<O> space, IntFunction<O> observations) {
      super(
          List.of(
              new Agent<>("1", space, RLSpace.discrete(2)),
              new Agent<>("2", space, RLSpace.discrete(2))));
      this.observations = observations;
    }

    @Override
    protected void start(ResetOptions options) {}

    @Override
    protected void act(Map<String, Integer> actions) {
      terminateAll();
    }

    @Override
    protected O observe(String agent) {
      return observations.apply(Integer.parseInt(agent));
    }
  }

  private static float[] fill(float[] buffer, int number) {
    buffer[0] = number;
    return buffer;
  }

  private static <O> O firstAgentsView(RLSpace<O> space, IntFunction<O> observations) {
    return new EnvironmentRunner<>(new Pair<>(space, observations)).reset(0).of("1").observation();
  }

  @Test
  void javaCallersGetEachAgentsOwnArrayInRecordsAndLists() {
    float[] buffer = new float[1];
    Sight sight =
        firstAgentsView(Spaces.flatObservation(Sight.class), n -> new Sight(fill(buffer, n)));
    assertArrayEquals(new float[] {1}, sight.cells());
    List<float[]> list =
        firstAgentsView(RLSpace.sequence(RLSpace.box(0, 2, 1)), n -> List.of(fill(buffer, n)));
    assertArrayEquals(new float[] {1}, list.get(0));
  }

  private static Pair<AtomicInteger> counters(boolean reused) {
    AtomicInteger one = new AtomicInteger();
    return new Pair<>(
        RLSpace.discrete(3).map(AtomicInteger::new, AtomicInteger::get),
        n -> {
          AtomicInteger counter = reused ? one : new AtomicInteger();
          counter.set(n);
          return counter;
        });
  }

  @Test
  void theCheckFindsAReusedObjectThatCannotBeCopied() {
    EnvironmentCheck.assertSound(() -> counters(false));
    String report =
        assertThrows(AssertionError.class, () -> EnvironmentCheck.assertSound(() -> counters(true)))
            .getMessage();
    assertTrue(report.contains("['1'] changed when a later agent was observed"), report);
  }

  @Test
  void theCheckFindsAnArrayThatInstancesShare() {
    float[] shared = new float[1];
    class Sharing extends RLEnvironment<float[], Integer> {
      Sharing() {
        super(RLSpace.box(0, 9, 1), RLSpace.discrete(2));
      }

      @Override
      public float[] reset(ResetOptions options) {
        return fill(shared, random().integers(9));
      }

      @Override
      public Step<float[]> step(Integer action) {
        return new Step<>(fill(shared, random().integers(9)), 0, action == 1);
      }
    }
    String report =
        assertThrows(AssertionError.class, () -> EnvironmentCheck.assertSound(Sharing::new))
            .getMessage();
    assertTrue(report.contains("Instances affect each other"), report);
  }

  @Test
  void anObservationThatCannotBeEncodedNamesItsAgent() {
    RLSpace<List<Integer>> two = RLSpace.tuple(List.of(RLSpace.discrete(3), RLSpace.discrete(3)));
    Exception error = assertThrows(Exception.class, () -> firstAgentsView(two, List::of));
    assertEquals(
        "observe(\"1\") gave an observation outside its space: it has the parts 1, not [0, 1]",
        error.getMessage());
  }
}
