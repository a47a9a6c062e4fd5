package eu.iv4xr.rl.environment.transform;

import eu.iv4xr.rl.environment.generic.BoxSpace;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Shape;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Stacks the latest observations of a box. A reset fills the stack with its observation. */
final class FrameStack<T, A> extends EnvironmentWrapper<T, T, A> {
  private final BoxSpace<T> frame;
  private final int size;
  private final int count;
  private T stack;

  FrameStack(RLEnvironment<T, A> inner, int count) {
    super(inner, stacked(inner.observationSpace(), count));
    this.frame = (BoxSpace<T>) inner.observationSpace();
    this.size = frame.shape().size();
    this.count = count;
  }

  private static <T> BoxSpace<T> stacked(RLSpace<T> space, int count) {
    if (count < 1 || !(space instanceof BoxSpace<T> box)) {
      throw new IllegalArgumentException(
          "cannot stack "
              + count
              + " frames of a "
              + space.getClass().getSimpleName()
              + "; the count must be positive and the space a box, which mapObservation can make");
    }
    List<Integer> dimensions = new ArrayList<>(box.shape().dimensions());
    dimensions.add(0, count);
    int copies = Array.getLength(box.low()) == 1 ? 1 : count;
    return new BoxSpace<>(
        box.dtype(),
        repeat(box.dtype(), box.low(), copies),
        repeat(box.dtype(), box.high(), copies),
        new Shape(dimensions));
  }

  private static <T> T repeat(DType<T> dtype, T array, int copies) {
    int length = Array.getLength(array);
    T repeated = dtype.newArray(length * copies);
    for (int i = 0; i < copies; i++) {
      System.arraycopy(array, 0, repeated, i * length, length);
    }
    return repeated;
  }

  @Override
  public T reset(ResetOptions options) {
    stack = repeat(frame.dtype(), checked(inner.reset(options)), count);
    return stack;
  }

  @Override
  public Step<T> step(A action) {
    Step<T> step = inner.step(action);
    int older = (count - 1) * size;
    System.arraycopy(stack, size, stack, 0, older);
    System.arraycopy(checked(step.observation()), 0, stack, older, size);
    return new Step<>(stack, step.reward(), step.terminated(), step.truncated());
  }

  private T checked(T observation) {
    if (observation == null || Array.getLength(observation) != size) {
      throw new IllegalStateException(
          "a frame is outside its space: " + frame.whyOutside(observation, true).orElseThrow());
    }
    return observation;
  }

  @Override
  public Snapshot snapshot() {
    Snapshot rest = inner.snapshot();
    if (rest == null || stack == null) {
      return rest;
    }
    T saved = repeat(frame.dtype(), stack, 1);
    return () -> {
      rest.restore();
      stack = repeat(frame.dtype(), saved, 1);
    };
  }
}
