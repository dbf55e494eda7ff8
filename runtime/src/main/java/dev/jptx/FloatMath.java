package dev.jptx;

/**
 * The functions of {@link Math} for {@code float}, and a few more. Most GPUs run them many times
 * faster than the double ones.
 *
 * <p>Each method states how far its result may be from the exact one, in that one's ulps. The bound
 * holds on every device and for every argument, subnormal and huge ones included; within it,
 * devices may differ, and a result next to {@link Float#MAX_VALUE} may overflow. NaN, infinities
 * and signed zeros are treated as by {@code Math}. Monotonicity is not promised.
 */
public final class FloatMath {
  private FloatMath() {}

  /** The square root, correctly rounded. */
  public static float sqrt(float x) {
    return (float) Math.sqrt(x);
  }

  /** {@code 1 / sqrt(x)}, within 2.5 ulps. */
  public static float rsqrt(float x) {
    return (float) (1 / Math.sqrt(x));
  }

  /** The cube root, within 1 ulp; computed in double. */
  public static float cbrt(float x) {
    return (float) Math.cbrt(x);
  }

  /** {@code sqrt(x * x + y * y)} without overflow, within 1 ulp; computed in double. */
  public static float hypot(float x, float y) {
    return (float) Math.hypot(x, y);
  }

  /** e^x, within 5 ulps; exactly 1 for zero. */
  public static float exp(float x) {
    return (float) Math.exp(x);
  }

  /** 2^x, within 5 ulps; exactly 1 for zero. */
  public static float exp2(float x) {
    return (float) Math.pow(2, x);
  }

  /** e^x - 1, within 1 ulp; computed in double. */
  public static float expm1(float x) {
    return (float) Math.expm1(x);
  }

  /**
   * x^y, within 8 ulps; exactly {@code x * x} if y is 2. Other integer powers need not be exact.
   */
  public static float pow(float x, float y) {
    return (float) Math.pow(x, y);
  }

  /** The natural logarithm, within 1 ulp. */
  public static float log(float x) {
    return (float) Math.log(x);
  }

  /** The base 2 logarithm, within 2 ulps; exact for powers of two. */
  public static float log2(float x) {
    return (float) (Math.log(x) / Math.log(2));
  }

  /** The base 10 logarithm, within 2.5 ulps. */
  public static float log10(float x) {
    return (float) Math.log10(x);
  }

  /** {@code log(1 + x)}, within 1 ulp; computed in double. */
  public static float log1p(float x) {
    return (float) Math.log1p(x);
  }

  /** The sine, within 2 ulps; slower from 2^17 radians on. */
  public static float sin(float x) {
    return (float) Math.sin(x);
  }

  /** The cosine, within 2 ulps; slower from 2^17 radians on. */
  public static float cos(float x) {
    return (float) Math.cos(x);
  }

  /** The tangent, within 5 ulps; slower from 2^17 radians on. */
  public static float tan(float x) {
    return (float) Math.tan(x);
  }

  /** The arc sine, within 3 ulps. */
  public static float asin(float x) {
    return (float) Math.asin(x);
  }

  /** The arc cosine, within 2 ulps. */
  public static float acos(float x) {
    return (float) Math.acos(x);
  }

  /** The arc tangent, within 3 ulps. */
  public static float atan(float x) {
    return (float) Math.atan(x);
  }

  /** The angle of the point (x, y), from -pi to pi, within 3 ulps. */
  public static float atan2(float y, float x) {
    return (float) Math.atan2(y, x);
  }

  /** The hyperbolic sine, within 1 ulp; computed in double. */
  public static float sinh(float x) {
    return (float) Math.sinh(x);
  }

  /** The hyperbolic cosine, within 1 ulp; computed in double. */
  public static float cosh(float x) {
    return (float) Math.cosh(x);
  }

  /** The hyperbolic tangent, within 3.5 ulps. */
  public static float tanh(float x) {
    return (float) Math.tanh(x);
  }
}
