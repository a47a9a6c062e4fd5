package eu.iv4xr.rl.environment.transform;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TransformedTest {
  private static final class Counter extends RLEnvironment<float[], Integer> {
    final float[] count = new float[1];
    boolean closed;

    Counter() {
      super(RLSpace.box(0, 99, 1), RLSpace.discrete(2));
    }

    @Override
    public float[] reset(ResetOptions options) {
      count[0] = 0;
      return count;
    }

    @Override
    public Step<float[]> step(Integer action) {
      count[0]++;
      return new Step<>(count, count[0], action == 1);
    }

    @Override
    public Map<String, ?> info() {
      return Map.of("info", 1);
    }

    @Override
    public Map<String, ?> state() {
      return Map.of("state", 2);
    }

    @Override
    public boolean[] actionMask() {
      return new boolean[] {true, false};
    }

    @Override
    public Snapshot snapshot() {
      float saved = count[0];
      return () -> count[0] = saved;
    }

    @Override
    public int maxEpisodeSteps() {
      return 7;
    }

    @Override
    public String renderText() {
      return "text";
    }

    @Override
    public int renderFps() {
      return 3;
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  private final Counter counter = new Counter();
  private final Transformed<float[], Integer> chain =
      Transformed.of(counter)
          .mapObservation(RLSpace.box(0, 198, 1), count -> new float[] {2 * count[0]})
          .shapeReward(step -> step.reward() + step.observation()[0])
          .scaleReward(10)
          .clipReward(0, 50)
          .stackFrames(3);

  @Test
  void transformsApplyInTheirOrder() {
    assertEquals(RLSpace.box(0, 198, 3, 1), chain.observationSpace());
    assertArrayEquals(new float[3], chain.reset(ResetOptions.NONE));
    assertEquals(30, chain.step(0).reward());
    Step<float[]> step = chain.step(1);
    assertArrayEquals(new float[] {0, 2, 4}, step.observation());
    assertTrue(step.reward() == 50 && step.terminated());
  }

  @Test
  void everythingElsePassesThrough() {
    assertEquals(
        List.of(counter.info(), counter.state(), 7, "text", 3, Set.of(RenderMode.ANSI)),
        List.of(
            chain.info(),
            chain.state(),
            chain.maxEpisodeSteps(),
            chain.renderText(),
            chain.renderFps(),
            chain.renderModes()));
    assertArrayEquals(counter.actionMask(), chain.actionMask());
    assertSame(counter.random(), chain.random());
    assertTrue(
        Stream.<RLEnvironment<?, ?>>iterate(
                chain, Objects::nonNull, layer -> layer.wrapped().orElse(null))
            .anyMatch(counter::equals));
    chain.close();
    assertTrue(counter.closed);
  }

  @Test
  void aSnapshotIncludesTheStackedFramesAndRestoresAnyNumberOfTimes() {
    chain.reset(ResetOptions.NONE);
    chain.step(0);
    Snapshot snapshot = chain.snapshot();
    for (int i = 0; i < 3; i++) {
      assertArrayEquals(new float[] {0, 2, 4}, chain.step(0).observation());
      snapshot.restore();
    }
  }
}
