package faulty;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Invariant;
import java.awt.image.BufferedImage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes actions of every space, and fails once so many have a uint8 part above 127. */
public final class Picky extends RLEnvironment<Integer, Map<String, Object>> {
  public record Config(int limit, List<String> names, Map<String, Double> weights) {}

  private final int limit;
  private int large;

  public Picky(Config config) {
    super(RLSpace.discrete(1), actions());
    limit = config.limit;
  }

  private static RLSpace<Map<String, Object>> actions() {
    Map<String, RLSpace<?>> parts = new LinkedHashMap<>();
    parts.put("byte", RLSpace.box(DType.UINT8, 0, 255, 1));
    parts.put("half", RLSpace.box(DType.FLOAT16, -1, 1, 2, 2));
    parts.put("long", RLSpace.box(DType.INT64, -1e15, 1e15, 2));
    parts.put("real", RLSpace.box(DType.FLOAT64, -1e-9, 1e20, 1000));
    parts.put("te\"xt", RLSpace.text(1, 9, "a\"\\u\né😀"));
    parts.put("pair", RLSpace.tuple(List.of(RLSpace.multiBinary(2), RLSpace.multiDiscrete(2, 3))));
    parts.put("list", RLSpace.sequence(RLSpace.discrete(3, -1)));
    parts.put("stack", RLSpace.sequence(RLSpace.box(0, 1, 2)).stacked());
    parts.put("either", RLSpace.oneOf(List.of(RLSpace.discrete(2), RLSpace.box(0, 1))));
    parts.put("graph", RLSpace.graph(RLSpace.box(0, 1, 2), RLSpace.discrete(2)));
    return RLSpace.dict(parts);
  }

  @Invariant
  boolean fewAreLarge() {
    return large < limit;
  }

  @Override
  public Integer reset(ResetOptions options) {
    large = 0;
    return 0;
  }

  @Override
  public Step<Integer> step(Map<String, Object> action) {
    large += ((byte[]) action.get("byte"))[0] < 0 ? 1 : 0;
    return new Step<>(0, 0, false);
  }

  @Override
  public BufferedImage render() {
    return new BufferedImage(3, 2, BufferedImage.TYPE_INT_RGB);
  }
}
