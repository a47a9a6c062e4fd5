package eu.iv4xr.rl.environment.transform;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import org.junit.jupiter.api.Test;

class WrapperSnapshotTest {
  private static final class Still extends RLEnvironment<Integer, Integer> {
    Still() {
      super(RLSpace.discrete(1), RLSpace.discrete(1));
    }

    @Override
    public Integer reset(ResetOptions options) {
      return 0;
    }

    @Override
    public Step<Integer> step(Integer action) {
      return new Step<>(0, 0, false);
    }

    @Override
    public Snapshot snapshot() {
      return () -> {};
    }
  }

  private static class Counting extends Transformed<Integer, Integer> {
    int steps;

    Counting() {
      super(new Still());
    }

    @Override
    public Step<Integer> step(Integer action) {
      return new Step<>(super.step(action).observation(), ++steps, false);
    }
  }

  private static final class Saving extends Counting {
    @Override
    public Snapshot snapshot() {
      Snapshot rest = super.snapshot();
      int saved = steps;
      return rest == null
          ? null
          : () -> {
            rest.restore();
            steps = saved;
          };
    }
  }

  @Test
  void aWrapperWhoseStateNoSnapshotHoldsIsRestoredByReplay() {
    assertNull(new Counting().snapshot());
    assertNull(Transformed.of(new Counting()).scaleReward(2).snapshot());
  }

  @Test
  void aWrapperThatHasNoStateOrSavesItIsRestoredDirectly() {
    assertNotNull(Transformed.of(new Still()).scaleReward(2).snapshot());
    assertNotNull(new Saving().snapshot());
  }
}
