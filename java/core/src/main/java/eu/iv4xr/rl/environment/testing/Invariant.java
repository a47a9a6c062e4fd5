package eu.iv4xr.rl.environment.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method of an environment that takes nothing, and either returns whether a condition holds
 * or is void and asserts it. It is called after every reset and step, and false or a failed
 * assertion throws a {@link BrokenInvariantError}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Invariant {
  /** The condition in words, such as "stock is never negative". By default, the method's name. */
  String value() default "";
}
