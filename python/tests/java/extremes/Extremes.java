package extremes;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.Map;

/** Reports what JSON has no number for, everywhere that it can. Action 3 throws. */
public class Extremes extends RLEnvironment<double[], Integer> {
  private static final double HUGE = Double.POSITIVE_INFINITY;
  private static final double[] VALUES = {HUGE, -HUGE, Double.NaN};

  private Map<String, ?> options = Map.of();

  public Extremes() {
    super(RLSpace.box(DType.FLOAT64, -HUGE, HUGE, 3), RLSpace.discrete(4));
  }

  @Override
  public double[] reset(ResetOptions options) {
    this.options = options.values();
    return VALUES;
  }

  @Override
  public Step<double[]> step(Integer action) {
    return new Step<>(VALUES, Double.isNaN(VALUES[action]) ? 0 : 1, false);
  }

  @Override
  public Map<String, ?> info() {
    return Map.of("values", VALUES, "most", Long.MAX_VALUE, "options", options);
  }

  @Override
  public Map<String, ?> state() {
    return Map.of("values", VALUES, "pid", ProcessHandle.current().pid());
  }

  @Override
  public boolean[] actionMask() {
    return new boolean[] {true, true, true, false};
  }

  @Override
  public String renderText() {
    return "<script>alert(1)</script>";
  }
}
