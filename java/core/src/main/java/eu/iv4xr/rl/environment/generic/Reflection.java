package eu.iv4xr.rl.environment.generic;

import java.lang.reflect.InvocationTargetException;

/** Reflective calls that throw what the called code threw. */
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

  /** A checked exception from users' code reaches them under its own class, with no wrapper. */
  @SuppressWarnings("unchecked")
  private static <E extends Throwable> E rethrow(Throwable cause) throws E {
    throw (E) cause;
  }
}
