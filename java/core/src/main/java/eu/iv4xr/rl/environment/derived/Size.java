package eu.iv4xr.rl.environment.derived;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The length of each dimension of an array, or the greatest length of a string. An array of one
 * dimension may be given several: it then holds that shape in row-major order.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Size {
  int[] value();
}
