package dev.jptx;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Replaces each call of a static method with inline PTX. The Java body is never compiled: it is the
 * method's meaning on {@code Device.jvm()}. Nothing checks that the two agree. A {@code native}
 * method has no such meaning, so {@code jvm()} runs its kernel on the simulator.
 *
 * <pre>{@code
 * @Ptx(value = "sad.s32 %0, %1, %2, %3;", memory = Ptx.Memory.NONE)
 * static int addDistance(int a, int b, int sum) {
 *   return sum + Math.abs(a - b);
 * }
 * }</pre>
 *
 * <p>{@code %0}, {@code %1} and so on are registers: first the result, then the parameters.
 *
 * <ul>
 *   <li>A {@code boolean} is a predicate. A {@code byte}, {@code short} or {@code char} has a
 *       32-bit register.
 *   <li>A record of primitives and such records takes one number for each primitive.
 *   <li>An array in global or shared memory and the index that follows it take one number: the
 *       checked address of that element. If that is {@code %1}, then {@code %space1} is the word
 *       {@code global} or {@code shared}. So are {@code %global1} and {@code %shared1}, which make
 *       an array in the other memory a compile error.
 *   <li>An {@link InOut} array and an {@link Immediate} take one number each.
 * </ul>
 *
 * <p>The text may have comments, and registers and labels of its own. The caller does not see a
 * write to a parameter's register. If ptxas is on the PATH, what it finds wrong with the text is a
 * compile error at the call.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Ptx {
  /** The instructions, each with its semicolon. */
  String value();

  /** What they do to memory. The less, the more freely the optimizer moves and merges them. */
  Memory memory() default Memory.ANY;

  /** Which threads must run them together. */
  Lanes lanes() default Lanes.ONE;

  /** The lowest compute capability that has them, such as 80, if that is above 70. */
  int target() default 0;

  /**
   * In place of {@link #target}, one that later GPUs do not run: an architecture, such as {@code
   * "sm_90a"}, or a family, such as {@code "sm_100f"}.
   */
  String architecture() default "";

  /** The lowest PTX version that has them, times ten, if the target does not imply it. */
  int version() default 0;

  /** How many bytes each address must have in bounds, and be aligned to; by default one element. */
  int bytes() default 0;

  /**
   * Marks a local array of {@code int}, {@code long}, {@code float} or {@code double} whose
   * elements are registers that the text both reads and writes. Its placeholder stands for all of
   * them, with commas between. They stay the same registers from one such call to the next, also
   * around loops, as asynchronous instructions need.
   */
  @Documented
  @Retention(RetentionPolicy.CLASS)
  @Target(ElementType.PARAMETER)
  @interface InOut {}

  /**
   * Marks a primitive or a {@code String} whose value is written into the text, even within a word,
   * as in {@code m64n%1k16}. It must be known at compile time. A {@code boolean} is 0 or 1.
   */
  @Documented
  @Retention(RetentionPolicy.CLASS)
  @Target(ElementType.PARAMETER)
  @interface Immediate {}

  /** What inline PTX does to memory. */
  enum Memory {
    /** Nothing. */
    NONE,
    /** Reads through its addresses. */
    READS,
    /** Writes through its first address, and reads through the others. */
    WRITES,
    /** Reads and writes through its addresses, and may order other accesses or wait. */
    ANY
  }

  /** Which threads must run inline PTX together. */
  enum Lanes {
    /** Each runs it on its own. */
    ONE,
    /** Those of a mask that is one of its operands. */
    MASKED,
    /** All 32, save those that have returned. Blocks must be whole warps. */
    ALL,
    /** All 32. Blocks must be whole warps, and the launch fails if a lane has returned. */
    TOGETHER,
    /**
     * The 128 threads of a warpgroup, and the launch fails if one has returned. The kernel must fix
     * its block at a multiple of 128. With {@link Memory#NONE}, all must get the same results.
     */
    WARPGROUP,
    /** All threads of the block, and the launch fails if one has returned. */
    BLOCK,
    /** The threads of the cluster that have not returned. After it, all leave if one has failed. */
    CLUSTER
  }
}
