package statics;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gives each action to every public method of some classes, and reports what each returns. */
public class Patterns extends RLEnvironment<Integer, Integer> {
  private static final List<Class<?>> GROUPS =
      List.of(Fields.class, Enums.class, Initialisers.class, Reflective.class, Threads.class);

  private final Map<String, String> results = new TreeMap<>();

  public Patterns() {
    super(RLSpace.discrete(1), RLSpace.discrete(10));
  }

  @Override
  public Integer reset(ResetOptions options) {
    Threads.LOCAL_RANDOM.get().setSeed(random().nextLong());
    return 0;
  }

  @Override
  public Step<Integer> step(Integer action) {
    Map<String, Method> patterns = new TreeMap<>();
    for (Class<?> group : GROUPS) {
      for (Method method : group.getMethods()) {
        if (method.getDeclaringClass() == group) {
          patterns.put(method.getName(), method);
        }
      }
    }
    patterns.forEach(
        (name, method) -> {
          try {
            results.put(name, String.valueOf(method.invoke(null, action)));
          } catch (ReflectiveOperationException e) {
            results.put(name, "failed: " + e.getCause());
          }
        });
    return new Step<>(0, 0, false);
  }

  @Override
  public Map<String, ?> info() {
    return results;
  }
}
