package eu.iv4xr.rl.environment.generic;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares that instances of an environment cannot affect one another through a class's static
 * fields, so that those fields are no reason to copy it for each instance. The declaration covers
 * nested classes. It does not cover the classes that the class uses: if one of those is copied, so
 * is this one.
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
