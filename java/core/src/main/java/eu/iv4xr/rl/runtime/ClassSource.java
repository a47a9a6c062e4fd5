package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.reflect.Construction;
import eu.iv4xr.rl.environment.testing.Harness;
import eu.iv4xr.rl.runtime.isolation.InstanceScope;
import eu.iv4xr.rl.runtime.isolation.Isolation;
import eu.iv4xr.rl.runtime.isolation.ThreadUse;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Instances of a class, made by its constructor and kept apart from one another's static state. */
final class ClassSource implements EnvironmentSource {
  private final Class<?> type;
  private final List<String> shared;
  private boolean isolated;
  private boolean used;
  private Isolation isolation;

  /**
   * @param isolated false only where the JVM will never hold two instances at once
   */
  ClassSource(Class<?> type, List<String> shared, boolean isolated) {
    if (!RLEnvironment.class.isAssignableFrom(type) || Modifier.isAbstract(type.getModifiers())) {
      throw new IllegalArgumentException(
          type.getName() + " is not a concrete subclass of RLEnvironment");
    }
    Construction.constructorOf(type);
    this.type = type;
    this.shared = List.copyOf(shared);
    this.isolated = isolated;
    if (!isolated) {
      // While the server binds and its client connects. A failure recurs when it is waited for.
      Thread ahead = new Thread(new FutureTask<>(this::isolation), "iv4xrl-survey");
      ahead.setDaemon(true);
      ahead.start();
    }
  }

  private synchronized Isolation isolation() {
    if (isolation == null) {
      isolation = isolated ? Isolation.of(type, shared) : Isolation.ofChanceOnly(type);
    }
    return isolation;
  }

  /** A lone instance runs on plain static fields. One that replaces it must not inherit them. */
  private synchronized Isolation isolationForNext() {
    if (used && !isolated) {
      isolated = true;
      isolation = null;
    }
    used = true;
    return isolation();
  }

  @Override
  public Scoped create(Map<String, Object> config) {
    return create(isolationForNext(), config);
  }

  @Override
  public Scoped recreate(Map<String, Object> config, InstanceScope replaced) {
    Isolation next = isolationForNext();
    InstanceScope scope = next.newScope();
    scope.startLike(replaced);
    return create(next, scope, config);
  }

  static Scoped create(Isolation isolation, Map<String, Object> config) {
    return create(isolation, isolation.newScope(), config);
  }

  private static Scoped create(
      Isolation isolation, InstanceScope scope, Map<String, Object> config) {
    scope.enter();
    try {
      Supplier<?> constructor = prepare(isolation.environment(), config);
      return new Scoped(Harness.make(() -> (RLEnvironment<?, ?>) constructor.get()), scope);
    } catch (Throwable e) {
      scope.close();
      throw e;
    }
  }

  private static Supplier<?> prepare(Class<?> type, Map<String, Object> config) {
    try {
      return Construction.prepare(type, config);
    } catch (IllegalArgumentException e) {
      throw new Refusal("bad config: " + e.getMessage());
    }
  }

  @Override
  public ThreadUse threadUse() {
    return isolation().threadUse();
  }

  @Override
  public Map<String, String> copiedClasses() {
    return isolation().causes();
  }
}
