package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;

/**
 * Keeps the instances of one environment class from affecting one another through static fields.
 * Each instance gets its own copy of the classes whose static state can change, and of the classes
 * that use those. All others are shared, so that the JIT compiles them once.
 */
public final class Isolation {
  private final Class<?> environment;
  private final ClassPath classPath;
  private final CopyPlan plan;

  private Isolation(Class<?> environment, List<String> sharedPatterns) {
    this.environment = environment;
    classPath = new ClassPath(environment.getClassLoader());
    String name = Type.getInternalName(environment);
    Declarations declarations = new Declarations(classPath, name, sharedPatterns);
    if (classPath.lacks(name) && !declarations.cover(name)) {
      throw new IllegalArgumentException(
          "cannot keep instances of "
              + environment.getName()
              + " apart, because its class loader does not offer its class file as a resource;"
              + " load it from a jar or a folder, or declare it with share=[...] or --share");
    }
    plan = new CopyPlan(classPath, declarations, name);
  }

  /**
   * Analyses an environment class, without running any of its code. The result is thread-safe.
   *
   * @param sharedPatterns class names, or prefixes such as {@code com.acme.*}, that the user
   *     declares safe to share
   */
  public static Isolation of(Class<?> environment, List<String> sharedPatterns) {
    return new Isolation(environment, sharedPatterns);
  }

  /** The environment class itself when nothing needs copying; else its copy in a fresh loader. */
  public Class<?> classForNewInstance() {
    if (!plan.copies(environment.getName())) {
      return environment;
    }
    ClassLoader loader = new InstanceLoader(environment.getClassLoader(), classPath, plan);
    return Reflection.call(() -> loader.loadClass(environment.getName()));
  }

  /**
   * Why each copied class is copied, by class name; empty when nothing is. A class that is reached
   * only by name appears once an instance has loaded it.
   */
  public Map<String, String> causes() {
    return plan.causes();
  }
}
