package eu.iv4xr.rl.environment.testing;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Checks an environment's invariants after each reset and step. */
final class Checked<O, A> extends Layer<O, A> {
  private record Condition(String name, Object owner, Method method) {}

  /** In the order of their names, so that every JVM reports the same one of two that break. */
  private static final ClassValue<List<Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          Map<String, Method> found = new TreeMap<>();
          for (Class<?> c = type; c != RLEnvironment.class; c = c.getSuperclass()) {
            for (Method method : c.getDeclaredMethods()) {
              if (method.isAnnotationPresent(Invariant.class)) {
                found.putIfAbsent(method.getName(), usable(method));
              }
            }
          }
          return List.copyOf(found.values());
        }
      };

  private final List<Condition> conditions;

  private Checked(RLEnvironment<O, A> inner, List<Condition> conditions) {
    super(inner);
    this.conditions = conditions;
  }

  /** The environment itself if it has no invariants that are still unchecked. */
  static <O, A> RLEnvironment<O, A> around(RLEnvironment<O, A> environment) {
    List<Condition> conditions = new ArrayList<>();
    for (RLEnvironment<?, ?> e = environment; e != null; e = e.wrapped().orElse(null)) {
      if (e instanceof Checked) {
        break;
      }
      for (Method method : METHODS.get(e.getClass())) {
        String words = method.getAnnotation(Invariant.class).value();
        conditions.add(new Condition(words.isEmpty() ? method.getName() : words, e, method));
      }
    }
    return conditions.isEmpty() ? environment : new Checked<>(environment, conditions);
  }

  private static Method usable(Method method) {
    Class<?> result = method.getReturnType();
    if (method.getParameterCount() != 0 || (result != boolean.class && result != void.class)) {
      throw new IllegalArgumentException(
          "the @Invariant " + method + " must take nothing and return boolean or void");
    }
    method.setAccessible(true);
    return method;
  }

  @Override
  public O reset(ResetOptions options) {
    return checked(inner.reset(options));
  }

  @Override
  public Step<O> step(A action) {
    return checked(inner.step(action));
  }

  private <T> T checked(T outcome) {
    for (Condition condition : conditions) {
      Object holds;
      try {
        holds = Reflection.call(() -> condition.method.invoke(condition.owner));
      } catch (AssertionError failed) {
        throw new BrokenInvariantError(condition.name, failed);
      }
      if (Boolean.FALSE.equals(holds)) {
        throw new BrokenInvariantError(condition.name, null);
      }
    }
    return outcome;
  }
}
