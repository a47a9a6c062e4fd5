package eu.iv4xr.rl.environment.testing;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.reflect.Reflection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/**
 * Plays one episode in a unit test as the server would, with the invariants checked. Whatever the
 * system throws is thrown on, also from a thread that it has started, so a test needs no assertion
 * of its own. Actions after the end of an episode are left out: a mended system may end it sooner.
 */
public final class Replay implements AutoCloseable {
  private static final long SETTLE_NANOS = 1_000_000_000;

  private final OtherThreads otherThreads = new OtherThreads();
  private final EnvironmentRunner<?, ?> runner;

  private Replay(Class<?> type, Map<String, ?> config) {
    ServiceLoader<Instances> runtime =
        ServiceLoader.load(Instances.class, Instances.class.getClassLoader());
    try {
      RLEnvironment<?, ?> environment = runtime.iterator().next().make(type, config);
      runner = new EnvironmentRunner<>(Checked.around(environment), RLEnvironment.NO_STEP_LIMIT);
    } catch (Throwable e) {
      otherThreads.close();
      throw e;
    }
  }

  public static Replay of(Class<? extends RLEnvironment<?, ?>> type) {
    return of(type, Map.of());
  }

  /**
   * @param config the fields of the environment's config record, as Python would give them
   */
  public static Replay of(Class<? extends RLEnvironment<?, ?>> type, Map<String, ?> config) {
    return new Replay(type, config);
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

  /** Applies an action of the environment's own type, such as an enum constant or a record. */
  public void act(Object action) {
    ClassLoader loader =
        ((Layer<?, ?>) runner.environment()).authored().getClass().getClassLoader();
    apply(runner, () -> ActionValues.inLoader(action, loader));
  }

  /**
   * Applies the action of a discrete space that has this {@linkplain RLEnvironment#actionName
   * name}.
   */
  public void choose(String name) {
    apply(runner, () -> ActionValues.named(runner.environment(), name));
  }

  /**
   * Applies an action as Python would give it.
   *
   * @param action an int, a flat array or a string; a map for a dict; and a list for a tuple, a
   *     sequence, a one-of (index, value) or a graph (nodes, edges, links)
   */
  public void step(Object action) {
    apply(runner, () -> ActionValues.decode(runner.environment().actionSpace(), action));
  }

  @SuppressWarnings("unchecked")
  private <A> void apply(EnvironmentRunner<?, A> typed, Supplier<?> action) {
    if (typed.phase() != EnvironmentRunner.Phase.ENDED) {
      typed.step((A) action.get());
      typed.info();
      throwWhatOtherThreadsThrew();
    }
  }

  private void throwWhatOtherThreadsThrew() {
    Throwable thrown = otherThreads.take();
    if (thrown != null) {
      throw Reflection.<RuntimeException>rethrow(thrown);
    }
  }

  @Override
  public void close() {
    try (otherThreads;
        runner) {
      otherThreads.settle(SETTLE_NANOS);
      throwWhatOtherThreadsThrew();
    }
  }
}
