package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.reflect.Construction;
import eu.iv4xr.rl.environment.testing.Instances;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Instances for replays in unit tests, whose chance follows their seeds as it did on the server.
 */
public final class LoneInstances implements Instances {
  private static final ClassValue<Isolation> ISOLATIONS =
      new ClassValue<>() {
        @Override
        protected Isolation computeValue(Class<?> type) {
          return Isolation.ofChanceOnly(type);
        }
      };

  @Override
  public RLEnvironment<?, ?> make(Class<?> type, Map<String, ?> config) {
    Isolation isolation = ISOLATIONS.get(type);
    InstanceScope scope = isolation.newScope();
    Supplier<?> constructor = () -> Construction.prepare(isolation.environment(), config).get();
    return new InScope<>((RLEnvironment<?, ?>) scope.call(constructor), scope);
  }
}
