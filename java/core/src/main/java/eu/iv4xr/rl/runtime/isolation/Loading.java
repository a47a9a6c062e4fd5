package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Keeps the classes that a system loads or generates in step with its own. For rewritten code. */
public final class Loading {
  private static final Method DEFINE_CLASS =
      Reflection.call(() -> MethodHandles.Lookup.class.getMethod("defineClass", byte[].class));

  private Loading() {}

  /** The JVM's system class loader has only the unused originals of the caller's classes. */
  public static ClassLoader systemClassLoader(ClassLoader real, Class<?> caller) {
    SystemLoader own = SystemLoader.above(caller.getClassLoader());
    return own != null && own.getParent() == real ? own : real;
  }

  /**
   * {@code DriverManager} does this once in a JVM, and offers a caller only its loader's drivers.
   */
  public static void loadDrivers(Class<?> caller) {
    if (caller.getClassLoader() instanceof SystemLoader own && own.claimDriverLoading()) {
      // The application around this server must still get its own drivers.
      new InstanceScope(own.getParent()).call(DriverManager::getDrivers);
      try {
        ServiceLoader.load(Driver.class, own).stream().forEach(ServiceLoader.Provider::get);
      } catch (ServiceConfigurationError e) {
        System.getLogger("iv4xrl").log(System.Logger.Level.DEBUG, "a JDBC driver failed", e);
      }
    }
  }

  public static Class<?> initialised(Class<?> type, boolean initialise) {
    if (initialise) {
      Statics.initialise(type);
    }
    return type;
  }

  /** A class that each instance generates is defined once, with static state for each. */
  public static Class<?> defineClass(MethodHandles.Lookup lookup, byte[] bytes)
      throws IllegalAccessException {
    return lookup.lookupClass().getClassLoader() instanceof SystemLoader loader
        ? loader.defineGenerated(lookup, bytes)
        : lookup.defineClass(adapt(lookup, bytes));
  }

  /** Libraries that run on Java 8 too call {@code Lookup.defineClass} by reflection. */
  public static Method method(Method wanted) throws NoSuchMethodException {
    return wanted.equals(DEFINE_CLASS)
        ? Loading.class.getMethod("defineClass", MethodHandles.Lookup.class, byte[].class)
        : wanted;
  }

  public static Object[] arguments(Method wanted, Object target, Object[] given) {
    return wanted.equals(DEFINE_CLASS) ? new Object[] {target, given[0]} : given;
  }

  public static byte[] adapt(MethodHandles.Lookup lookup, byte[] bytes) {
    return adapt(lookup.lookupClass().getClassLoader(), bytes, 0, bytes.length);
  }

  /**
   * Rewrites a class that belongs to one instance, so that only what it uses of the system's needs
   * a holder.
   */
  public static byte[] adapt(ClassLoader loader, byte[] buffer, int offset, int length) {
    byte[] bytes = Arrays.copyOfRange(buffer, offset, offset + length);
    SystemLoader system = SystemLoader.above(loader);
    return system != null && seesThisLibrary(loader) ? system.adapt(bytes) : bytes;
  }

  private static boolean seesThisLibrary(ClassLoader loader) {
    try {
      return Class.forName(Loading.class.getName(), false, loader) == Loading.class;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
