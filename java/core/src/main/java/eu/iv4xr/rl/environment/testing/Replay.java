package eu.iv4xr.rl.environment.testing;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.ServiceLoader;

/**
 * Plays one episode in a unit test as the server would, with the invariants checked. Whatever the
 * system throws is thrown on, so a test needs no assertion of its own.
 */
public final class Replay implements AutoCloseable {
  private final EnvironmentRunner<?, ?> runner;

  private Replay(RLEnvironment<?, ?> environment) {
    runner = new EnvironmentRunner<>(Checked.around(environment), RLEnvironment.NO_STEP_LIMIT);
  }

  public static Replay of(Class<? extends RLEnvironment<?, ?>> type) {
    return of(type, Map.of());
  }

  /**
   * @param config the fields of the environment's config record, as Python would give them
   */
  public static Replay of(Class<? extends RLEnvironment<?, ?>> type, Map<String, ?> config) {
    ServiceLoader<Instances> runtime =
        ServiceLoader.load(Instances.class, Instances.class.getClassLoader());
    return new Replay(runtime.iterator().next().make(type, config));
  }

  /** Keys and values in turn. Unlike {@code Map.of} it takes any number, and null. */
  public static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put(String.valueOf(keysAndValues[i]), keysAndValues[i + 1]);
    }
    return map;
  }

  public void reset(long seed) {
    runner.reset(seed);
    runner.info();
  }

  /**
   * Applies an action, unless the episode has ended: a mended system may end it sooner.
   *
   * @param action an int, a flat array or a string; a map for a dict; and a list for a tuple, a
   *     sequence, a one-of (index, value) or a graph (nodes, edges, links)
   */
  public void step(Object action) {
    if (runner.phase() != EnvironmentRunner.Phase.ENDED) {
      step(runner, action);
    }
  }

  private static <A> void step(EnvironmentRunner<?, A> runner, Object action) {
    A decoded = ActionValues.decode(runner.environment().actionSpace(), action);
    runner.step(decoded);
    runner.info();
  }

  @Override
  public void close() {
    runner.close();
  }
}
