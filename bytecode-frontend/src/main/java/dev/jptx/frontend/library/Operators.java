package dev.jptx.frontend.library;

/** Operators and conversions for which PTX has no instruction on every target. */
final class Operators {
  private Operators() {}

  /**
   * Java's {@code %}: long division in digits of 23 bits. A rounded quotient digit is right or one
   * too large, and either way the fused step leaves an exact rest.
   */
  static float remainder(float dividend, float divisor) {
    float rest = Math.abs(dividend);
    float unit = Math.abs(divisor);
    if (!(rest < Float.POSITIVE_INFINITY && unit > 0)) {
      return Float.NaN;
    }
    float step = unit;
    while (step * 0x1p23f < rest) {
      step *= 0x1p23f;
    }
    for (; rest >= unit; step *= 0x1p-23f) {
      rest = Math.fma((float) -Math.floor(rest / step), step, rest);
      rest = rest < 0 ? rest + step : rest;
    }
    return Math.copySign(rest, dividend);
  }

  /** Java's {@code %}: the same long division, in digits of 52 bits. */
  static double remainder(double dividend, double divisor) {
    double rest = Math.abs(dividend);
    double unit = Math.abs(divisor);
    if (!(rest < Double.POSITIVE_INFINITY && unit > 0)) {
      return Double.NaN;
    }
    double step = unit;
    while (step * 0x1p52 < rest) {
      step *= 0x1p52;
    }
    for (; rest >= unit; step *= 0x1p-52) {
      rest = Math.fma(-Math.floor(rest / step), step, rest);
      rest = rest < 0 ? rest + step : rest;
    }
    return Math.copySign(rest, dividend);
  }

  /** Rounds to nearest, ties to even; NaN gives 0x7FFF, as {@code cvt.rn.bf16.f32} does. */
  static short floatToBFloat16(float x) {
    int bits = Float.floatToRawIntBits(x);
    int rounded = (bits + 0x7FFF + ((bits >>> 16) & 1)) >>> 16;
    return (short) (Float.isNaN(x) ? 0x7FFF : rounded);
  }

  static float bfloat16ToFloat(short bits) {
    return Float.intBitsToFloat(bits << 16);
  }
}
