package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.reflect.Binding;
import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Calls the methods that an environment marks with {@link Exposed}, and no others. */
final class ExposedMethods {
  private static final ClassValue<List<Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          return Arrays.stream(type.getMethods())
              .filter(
                  method -> method.isAnnotationPresent(Exposed.class) && method.trySetAccessible())
              .toList();
        }
      };

  private ExposedMethods() {}

  static Object call(RLEnvironment<?, ?> environment, String name, List<Object> arguments) {
    Set<String> offered = new TreeSet<>();
    String mismatch = "";
    for (RLEnvironment<?, ?> layer : layers(environment)) {
      for (Method method : METHODS.get(layer.getClass())) {
        if (method.getDeclaringClass() != RLEnvironment.class) {
          offered.add(signature(method));
        }
        if (method.getName().equals(name) && method.getParameterCount() == arguments.size()) {
          Object[] converted = new Object[arguments.size()];
          try {
            Arrays.setAll(
                converted,
                i -> Binding.convert(method.getGenericParameterTypes()[i], arguments.get(i)));
          } catch (IllegalArgumentException e) {
            mismatch = " (" + e.getMessage() + ")";
            continue;
          }
          return Reflection.call(() -> method.invoke(layer, converted));
        }
      }
    }
    throw new Refusal(
        "no @Exposed method '%s' takes these %d arguments%s. Exposed: %s"
            .formatted(
                name,
                arguments.size(),
                mismatch,
                offered.isEmpty() ? "none" : String.join(", ", offered)));
  }

  /** Whether a call by this name may change the environment. */
  static boolean mayChange(RLEnvironment<?, ?> environment, String name) {
    return layers(environment).stream()
        .flatMap(layer -> METHODS.get(layer.getClass()).stream())
        .anyMatch(m -> m.getName().equals(name) && !m.getAnnotation(Exposed.class).readOnly());
  }

  private static List<RLEnvironment<?, ?>> layers(RLEnvironment<?, ?> environment) {
    return Stream.<RLEnvironment<?, ?>>iterate(
            environment, Objects::nonNull, e -> e.wrapped().orElse(null))
        .toList();
  }

  private static String signature(Method method) {
    return Arrays.stream(method.getParameterTypes())
        .map(Class::getSimpleName)
        .collect(Collectors.joining(", ", method.getName() + "(", ")"));
  }
}
