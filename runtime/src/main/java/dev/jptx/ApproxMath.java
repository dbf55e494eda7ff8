package dev.jptx;

/**
 * The GPU's own approximations, of one or two instructions each. They are faster than {@link
 * FloatMath}'s functions, and promise less.
 *
 * <p>Each method states how far its result may be from the exact one; within that, devices differ.
 * A subnormal argument counts as zero, and a result below {@link Float#MIN_NORMAL} becomes zero,
 * except in {@link #tanh}. NaN and infinities are treated as by {@link Math}.
 */
public final class ApproxMath {
  private static final float LOG2_OF_E = 1.442695f;
  private static final float LOG_OF_2 = 0.6931472f;

  private ApproxMath() {}

  /** 2^x, within 5 ulps. */
  public static float exp2(float x) {
    return flush((float) Math.pow(2, x));
  }

  /** e^x, within {@code 5 + 1.25 |x|} ulps. */
  public static float exp(float x) {
    return exp2(x * LOG2_OF_E);
  }

  /** The base 2 logarithm, within 2^-22; or that times its size, if that is more. */
  public static float log2(float x) {
    return FloatMath.log2(flush(x));
  }

  /** The natural logarithm, within 2^-21; or that times its size, if that is more. */
  public static float log(float x) {
    return log2(x) * LOG_OF_2;
  }

  /** {@code 1 / x}, within 1.5 ulps. */
  public static float rcp(float x) {
    return flush(1 / flush(x));
  }

  /**
   * {@code x * rcp(y)}, which is within 3.5 ulps of the quotient if {@code |y|} is at most 2^126.
   * Here only {@code y} and its reciprocal are flushed to zero.
   */
  public static float divide(float x, float y) {
    return x * rcp(y);
  }

  /** {@code 1 / sqrt(x)}, within 2.5 ulps. */
  public static float rsqrt(float x) {
    return FloatMath.rsqrt(flush(x));
  }

  /** The square root, within 2 ulps. */
  public static float sqrt(float x) {
    return FloatMath.sqrt(flush(x));
  }

  /** The sine, within 2^-20 up to 2 pi and 2^-14 up to 100 pi. Beyond that, nothing is promised. */
  public static float sin(float x) {
    return FloatMath.sin(flush(x));
  }

  /** The cosine, with the bounds of {@link #sin}. */
  public static float cos(float x) {
    return FloatMath.cos(x);
  }

  /** The hyperbolic tangent, within 2^-11 times its size. One instruction from sm_80 on. */
  public static float tanh(float x) {
    return FloatMath.tanh(x);
  }

  private static float flush(float x) {
    return Math.abs(x) < Float.MIN_NORMAL ? Math.copySign(0f, x) : x;
  }
}
