package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.testing.Harness;
import java.util.Map;
import java.util.function.Supplier;

/** Makes the instances of one served environment. */
interface EnvironmentSource {
  RLEnvironment<?, ?> create(Map<String, Object> config);

  /** For each class that every instance gets a copy of, why. */
  default Map<String, String> copiedClasses() {
    return Map.of();
  }

  /** Instances from an application's own code, sharing whatever that code lets them share. */
  record Supplied(Supplier<? extends RLEnvironment<?, ?>> supplier) implements EnvironmentSource {
    @Override
    public RLEnvironment<?, ?> create(Map<String, Object> config) {
      if (!config.isEmpty()) {
        throw new Refusal(
            "bad config: unknown keys " + config.keySet() + ". This environment has no config");
      }
      return Harness.make(supplier::get);
    }
  }
}
