package eu.iv4xr.rl.environment.testing;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import java.util.Map;

/** Makes an environment as the server does. The runtime provides it, as a service. */
public interface Instances {
  RLEnvironment<?, ?> make(Class<?> type, Map<String, ?> config);
}
