package eu.iv4xr.rl.environment.generic;

import eu.iv4xr.rl.environment.reflect.Binding;
import java.util.Map;

/**
 * The {@code options} of Gymnasium's {@code reset}.
 *
 * @param values as they came from Python; {@link #as} gives them types
 * @param seeded whether this reset has just reseeded the environment's generator
 */
public record ResetOptions(Map<String, ?> values, boolean seeded) {
  public static final ResetOptions NONE = new ResetOptions(Map.of(), false);

  /**
   * The options as a record, whose no-argument constructor gives the defaults.
   *
   * @throws IllegalArgumentException for an unknown key or a wrong type, listing the valid keys
   */
  public <R extends Record> R as(Class<R> type) {
    return Binding.toRecord(type, values);
  }
}
