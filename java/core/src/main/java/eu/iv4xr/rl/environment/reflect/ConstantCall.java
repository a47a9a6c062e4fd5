package eu.iv4xr.rl.environment.reflect;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;

/**
 * The template that {@link Reflection#compile} copies for each handle. The JIT inlines a handle
 * only where it is a constant, as it is in a static field of a class of its own.
 */
final class ConstantCall implements Function<Object, Object> {
  private static final MethodHandle HANDLE = handle();

  private static MethodHandle handle() {
    try {
      return MethodHandles.classData(MethodHandles.lookup(), "_", MethodHandle.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  @Override
  public Object apply(Object argument) {
    try {
      return (Object) HANDLE.invokeExact(argument);
    } catch (Throwable e) {
      throw Reflection.<RuntimeException>rethrow(e);
    }
  }
}
