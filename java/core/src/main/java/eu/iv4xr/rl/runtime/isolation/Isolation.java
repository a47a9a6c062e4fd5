package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.objectweb.asm.Type;

/**
 * Gives the instances of one environment class what a JVM of its own would give each: static state,
 * and chance that follows its seed. All instances run one copy of the code, which is rewritten as
 * it loads. An environment that needs neither runs unchanged.
 */
public final class Isolation {
  private static volatile BiFunction<String, byte[], byte[]> instrumenter = (name, bytes) -> bytes;

  private final Class<?> environment;
  private final ThreadUse threadUse;
  private final Map<String, String> foreseenCauses;

  /** Null if nothing is rewritten. */
  private final SystemLoader loader;

  private Isolation(Class<?> original, ClassPath classPath, Layouts layouts) {
    Survey survey = new Survey(classPath, layouts, Type.getInternalName(original));
    threadUse = layouts == null ? ThreadUse.FIXED : survey.threadUse();
    foreseenCauses = survey.causes();
    loader = survey.needsRewriting() ? new SystemLoader(classPath, layouts, instrumenter) : null;
    environment =
        loader == null ? original : Reflection.call(() -> loader.loadClass(original.getName()));
  }

  private Isolation(Class<?> original, SystemLoader loader) {
    threadUse = ThreadUse.OWN;
    foreseenCauses = Map.of();
    this.loader = loader;
    environment = Reflection.call(() -> loader.loadClass(original.getName()));
  }

  /**
   * Analyses an environment class, without running any of its code. The result is thread-safe.
   *
   * @param sharedPatterns class names, or prefixes such as {@code com.acme.*}, that the user
   *     declares safe to share
   */
  public static Isolation of(Class<?> environment, List<String> sharedPatterns) {
    ClassPath classPath = new ClassPath(environment.getClassLoader(), false);
    return new Isolation(environment, classPath, layouts(environment, classPath, sharedPatterns));
  }

  /**
   * As {@link #of}, for a search: classes are always rewritten, after {@code probes} has had their
   * internal names and files.
   */
  public static Isolation probed(
      Class<?> environment,
      List<String> sharedPatterns,
      BiFunction<String, byte[], byte[]> probes) {
    ClassPath classPath = new ClassPath(environment.getClassLoader(), false);
    Layouts layouts = layouts(environment, classPath, sharedPatterns);
    return new Isolation(environment, new SystemLoader(classPath, layouts, probes));
  }

  private static Layouts layouts(
      Class<?> environment, ClassPath classPath, List<String> sharedPatterns) {
    String name = Type.getInternalName(environment);
    Declarations declarations = new Declarations(classPath, name, sharedPatterns);
    if (classPath.lacks(name) && !declarations.cover(name)) {
      throw new IllegalArgumentException(
          "cannot keep instances of "
              + environment.getName()
              + " apart, because its class loader does not offer its class file as a resource;"
              + " load it from a jar or a folder, or declare it with share=[...] or --share");
    }
    return new Layouts(classPath, declarations, name);
  }

  /** For an instance that is alone: its chance follows its seed, and static fields stay put. */
  public static Isolation ofChanceOnly(Class<?> environment) {
    return new Isolation(environment, new ClassPath(environment.getClassLoader(), true), null);
  }

  /**
   * For an agent that must see classes as they were compiled, and so leaves those alone whose
   * loader {@link #rewrites}.
   *
   * @param agent takes a class's internal name and its file, and gives the file to use
   */
  public static void instrumentWith(BiFunction<String, byte[], byte[]> agent) {
    instrumenter = agent;
  }

  public static boolean rewrites(ClassLoader loader) {
    return loader instanceof SystemLoader;
  }

  /** The class to make instances of, each inside a {@link #newScope scope} of its own. */
  public Class<?> environment() {
    return environment;
  }

  public InstanceScope newScope() {
    return new InstanceScope(environment.getClassLoader());
  }

  public ThreadUse threadUse() {
    return threadUse;
  }

  /**
   * By class name, why each instance has its own static state; empty when none has any. A class
   * that is reached only by name appears once an instance has used it.
   */
  public Map<String, String> causes() {
    Map<String, String> causes = new LinkedHashMap<>(foreseenCauses);
    if (loader != null) {
      loader.causes().forEach(causes::putIfAbsent);
    }
    return Collections.unmodifiableMap(causes);
  }
}
