package dev.jptx;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Compiles extra entries of a kernel in which an {@code int} parameter is a constant. A launch
 * picks the entry that matches its arguments; other values still work. But if the kernel needs the
 * constant, as the length of a local or shared array, they make the launch fail. The annotated
 * parameters of one kernel may have at most 16 combinations of values.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Specialize {
  /** The values to compile for: at least one, and all different. */
  int[] value();
}
