package eu.iv4xr.rl.environment.generic;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares that instances of an environment cannot affect one another through a class's static
 * fields, so that all instances may have those fields in common. The declaration covers nested
 * classes. It does not cover the classes that the class uses.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface SafeToShare {
  /**
   * Classes to declare in place of the annotated one, as names or as prefixes such as {@code
   * "org.dyn4j.*"}. Read on the environment class and its supertypes.
   */
  String[] value() default {};
}
