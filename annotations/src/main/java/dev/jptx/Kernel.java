package dev.jptx;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static, void, non-private method to be compiled to PTX. Each thread of a {@code Grid}
 * runs it once. A kernel in class {@code Foo} is launched through the generated {@code
 * FooLauncher}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Kernel {
  /** Fixes the block's shape, with one to three sizes. If empty, each launch chooses. */
  int[] block() default {};

  /**
   * Makes clusters of so many neighbouring blocks along x, at most 8. The blocks of a cluster run
   * at the same time, and end together. Above 1 it needs compute capability 9.0.
   */
  int cluster() default 1;

  /**
   * The most registers of a thread, from 24 to 255. Fewer let more blocks run at once, but values
   * that do not fit go to memory. With 0 the assembler chooses.
   */
  int registers() default 0;

  /** Allows fused and approximate floating-point instructions, whose results differ from Java's. */
  boolean fastMath() default false;

  /** If false, array indices go unchecked, and a bad one may corrupt device memory. */
  boolean boundsChecks() default true;

  /**
   * The size of each thread's stack, which holds its recursive calls and its arrays whose length is
   * no constant. A kernel with neither has no stack. A GPU reserves this memory for every thread
   * that it can hold at once, which is 270,336 on an H100.
   */
  int stackBytes() default 8192;
}
