package eu.iv4xr.rl.environment.reflect;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reflective calls that throw what the called code threw, and look-ups. */
public final class Reflection {
  /** A use of a {@code Method} or a {@code Constructor}. */
  public interface Call<T> {
    T run() throws ReflectiveOperationException;
  }

  private Reflection() {}

  public static <T> T call(Call<T> call) {
    try {
      return call.run();
    } catch (InvocationTargetException e) {
      throw Reflection.<RuntimeException>rethrow(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * A handle of one parameter as a function that runs as fast as a lambda. LambdaMetafactory would
   * refuse both a composed handle and a class from another loader.
   */
  @SuppressWarnings("unchecked")
  public static <T, R> Function<T, R> compile(MethodHandle handle) {
    MethodHandle erased = handle.asType(MethodType.genericMethodType(1));
    try (InputStream template = Reflection.class.getResourceAsStream("ConstantCall.class")) {
      byte[] code = template.readAllBytes();
      return (Function<T, R>)
          call(
              () ->
                  MethodHandles.lookup()
                      .defineHiddenClassWithClassData(code, erased, true)
                      .lookupClass()
                      .getDeclaredConstructor()
                      .newInstance());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Whether a class, or a superclass of it below {@code base}, declares a method with these
   * parameters. {@code getMethod} would load every type in the base's signatures, AWT's among them.
   */
  public static boolean overrides(
      Class<?> type, Class<?> base, String name, Class<?>... parameters) {
    for (Class<?> c = type; c != base; c = c.getSuperclass()) {
      for (Method method : c.getDeclaredMethods()) {
        if (method.getName().equals(name)
            && Arrays.equals(method.getParameterTypes(), parameters)) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Whether a class, or a superclass of it below {@code base}, has an instance field that is not
   * final.
   */
  public static boolean addsAssignableField(Class<?> type, Class<?> base) {
    return Stream.<Class<?>>iterate(type, c -> c != base, Class::getSuperclass)
        .flatMap(c -> Arrays.stream(c.getDeclaredFields()))
        .anyMatch(field -> (field.getModifiers() & (Modifier.FINAL | Modifier.STATIC)) == 0);
  }

  /** A checked exception from users' code reaches them under its own class, with no wrapper. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <E extends Throwable> E rethrow(Throwable cause) throws E {
    throw (E) cause;
  }
}
