package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.testing.Harness;
import eu.iv4xr.rl.runtime.isolation.InstanceScope;
import eu.iv4xr.rl.runtime.isolation.ThreadUse;
import java.util.Map;
import java.util.function.Supplier;

/** Makes the instances of one served environment. */
interface EnvironmentSource {
  /** An environment, and the scope that a thread must enter before each call into it. */
  record Scoped(RLEnvironment<?, ?> environment, InstanceScope scope) implements AutoCloseable {
    @Override
    public void close() {
      scope.enter();
      try {
        environment.close();
      } finally {
        scope.close();
      }
    }
  }

  /** Makes an instance on the calling thread, which it leaves in that instance's scope. */
  Scoped create(Map<String, Object> config);

  /** Makes an instance in place of a closed one, with the same chance in its constructor. */
  default Scoped recreate(Map<String, Object> config, InstanceScope replaced) {
    return create(config);
  }

  default ThreadUse threadUse() {
    return ThreadUse.ANY;
  }

  /** For each class whose static state each instance has for itself, why. */
  default Map<String, String> copiedClasses() {
    return Map.of();
  }

  /** Instances from an application's own code, sharing whatever that code lets them share. */
  record Supplied(Supplier<? extends RLEnvironment<?, ?>> supplier) implements EnvironmentSource {
    @Override
    public Scoped create(Map<String, Object> config) {
      if (!config.isEmpty()) {
        throw new Refusal(
            "bad config: unknown keys " + config.keySet() + ". This environment has no config");
      }
      RLEnvironment<?, ?> environment = Harness.make(supplier::get);
      InstanceScope scope = new InstanceScope(loaderOf(environment));
      scope.enter();
      return new Scoped(environment, scope);
    }

    /** The loader of the user's class, which wrappers of the library's own may surround. */
    private static ClassLoader loaderOf(RLEnvironment<?, ?> environment) {
      ClassLoader loader = environment.getClass().getClassLoader();
      return loader == RLEnvironment.class.getClassLoader()
          ? environment.wrapped().map(Supplied::loaderOf).orElse(loader)
          : loader;
    }
  }
}
