package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The environment of protocol/vectors.txt: it observes its action, and ends on its second step. */
final class VectorEnvironment<T> extends RLEnvironment<T, T> {
  private final T first;
  private int steps;

  private VectorEnvironment(RLSpace<T> space, T first) {
    super(space, space);
    this.first = first;
  }

  static Map<String, Supplier<RLEnvironment<?, ?>>> all() {
    Map<String, Supplier<RLEnvironment<?, ?>>> all = new LinkedHashMap<>();
    all.put("discrete", () -> new VectorEnvironment<>(RLSpace.discrete(3, -1), -1));
    all.put(
        "box",
        () ->
            new VectorEnvironment<>(
                RLSpace.box(-2, Double.POSITIVE_INFINITY, 2, 2),
                new float[] {0.5f, -2, Float.POSITIVE_INFINITY, 0}));
    all.put("columns", VectorEnvironment::columns);
    all.put(
        "text",
        () ->
            new VectorEnvironment<>(
                pair("word", RLSpace.text(5), "n", RLSpace.discrete(4)),
                Map.of("word", "é😀", "n", 3)));
    all.put("sequence", VectorEnvironment::sequences);
    all.put(
        "one-of",
        () ->
            new VectorEnvironment<>(
                RLSpace.<Object>oneOf(
                    List.of(RLSpace.discrete(2), RLSpace.box(DType.FLOAT64, 0, 1, 1))),
                new Choice<>(1, new double[] {0.25})));
    all.put(
        "graph",
        () ->
            new VectorEnvironment<>(
                RLSpace.graph(RLSpace.box(0, 9, 1), RLSpace.discrete(3)),
                new Graph<>(
                    List.of(new float[] {1}, new float[] {2}), List.of(2), new int[] {0, 1})));
    return all;
  }

  private static RLEnvironment<?, ?> columns() {
    List<RLSpace<?>> parts =
        List.of(
            RLSpace.multiDiscrete(3, 2),
            RLSpace.multiBinary(2),
            RLSpace.box(DType.FLOAT16, 0, 2, 1));
    return new VectorEnvironment<>(
        pair("z", RLSpace.box(DType.UINT8, 0, 255, 3), "a", RLSpace.<Object>tuple(parts)),
        Map.of(
            "z",
            new byte[] {(byte) 200, 1, 2},
            "a",
            List.of(new int[] {2, 0}, new boolean[] {false, true}, new float[] {1.5f})));
  }

  private static RLEnvironment<?, ?> sequences() {
    List<RLSpace<?>> parts =
        List.of(
            RLSpace.sequence(RLSpace.box(DType.INT16, -9, 9, 2)).stacked(),
            RLSpace.sequence(RLSpace.text(1, 2, "ab")));
    return new VectorEnvironment<>(
        RLSpace.<Object>tuple(parts),
        List.of(List.of(new short[] {1, -2}, new short[] {3, 4}), List.of("a", "bb")));
  }

  private static RLSpace<Map<String, Object>> pair(
      String key, RLSpace<?> space, String otherKey, RLSpace<?> other) {
    Map<String, RLSpace<?>> parts = new LinkedHashMap<>();
    parts.put(key, space);
    parts.put(otherKey, other);
    return RLSpace.dict(parts);
  }

  @Override
  public T reset(ResetOptions options) {
    steps = 0;
    return first;
  }

  @Override
  public Step<T> step(T action) {
    return new Step<>(action, 0.5, ++steps == 2);
  }

  @Override
  public Map<String, ?> info() {
    return steps == 0 ? Map.of() : Map.of("steps", steps);
  }

  @Exposed
  public int count(int[] numbers, Map<String, List<Double>> table, Optional<RenderMode> mode) {
    return numbers.length + table.size() + (mode.isPresent() ? 1 : 0);
  }
}
