package eu.iv4xr.rl.environment.generic;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets clients call this public method of an environment by name. Arguments are converted as config
 * values are, and the result as info is. No other method can be called.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Exposed {
  /**
   * Whether the method leaves the environment as it is. A snapshot that is restored by replay need
   * not undo such a call, and undoing one means constructing the environment again.
   */
  boolean readOnly() default false;
}
