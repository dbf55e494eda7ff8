package dev.jptx.frontend.library;

/**
 * Methods that the compiler turns into one PTX instruction each. The bodies never reach a kernel;
 * they model the instructions so that the library can be tested on the JVM.
 */
final class Hardware {
  private Hardware() {}

  /** {@code ex2.approx.ftz.f32} */
  static float exp2Approx(float x) {
    return flush((float) Math.pow(2, flush(x)));
  }

  /** {@code lg2.approx.ftz.f32} */
  static float log2Approx(float x) {
    return (float) (Math.log(flush(x)) / Math.log(2));
  }

  /** {@code rsqrt.approx.ftz.f32} */
  static float rsqrtApprox(float x) {
    return (float) (1 / Math.sqrt(flush(x)));
  }

  /** {@code rcp.approx.ftz.f32} */
  static float rcpApprox(float x) {
    return flush(1 / flush(x));
  }

  /** {@code rcp.approx.ftz.f64}, which reads and writes only the upper 32 bits. */
  static double rcpApprox(double x) {
    return upperWord(1 / upperWord(x));
  }

  /** {@code add.rm.f32} */
  static float addRoundingDown(float a, float b) {
    float sum = -(-a - b); // an exact cancellation gives -0 in this rounding mode
    float error = Math.abs(a) >= Math.abs(b) ? b - (sum - a) : a - (sum - b);
    return error < 0 ? Math.nextDown(sum) : sum;
  }

  /** {@code add.rm.f64} */
  static double addRoundingDown(double a, double b) {
    double sum = -(-a - b);
    double error = Math.abs(a) >= Math.abs(b) ? b - (sum - a) : a - (sum - b);
    return error < 0 ? Math.nextDown(sum) : sum;
  }

  /** {@code cvt.f32.f16} */
  static float halfToFloat(short half) {
    float magnitude = Float.intBitsToFloat((half & 0x7FFF) << 13) * 0x1p112f;
    if (magnitude >= 0x1p16f) {
      magnitude = (half & 0x3FF) == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    return Math.copySign(magnitude, (float) half);
  }

  /** {@code cvt.rn.f16.f32} */
  static short floatToHalf(float x) {
    if (Float.isNaN(x)) {
      return 0x7FFF;
    }
    float magnitude = Math.min(Math.abs(x), 0x1p16f);
    int exponent = Math.max(Math.getExponent(magnitude), -14);
    int significand = (int) Math.rint(Math.scalb(magnitude, 10 - exponent));
    int sign = (Float.floatToRawIntBits(x) >>> 16) & 0x8000;
    return (short) (sign | (((exponent + 14) << 10) + significand));
  }

  /** {@code mul.hi.u64} */
  static long unsignedMultiplyHigh(long a, long b) {
    return Math.multiplyHigh(a, b) + (a < 0 ? b : 0) + (b < 0 ? a : 0);
  }

  /** No instruction: marks the arm of a test of x as seldom taken, so that it hinders no pass. */
  static float rare(float x) {
    return x;
  }

  static double rare(double x) {
    return x;
  }

  private static float flush(float x) {
    return Math.abs(x) < Float.MIN_NORMAL ? Math.copySign(0f, x) : x;
  }

  private static double upperWord(double x) {
    return Math.abs(x) < Double.MIN_NORMAL
        ? Math.copySign(0.0, x)
        : Double.longBitsToDouble(Double.doubleToLongBits(x) & 0xFFFFFFFF00000000L);
  }
}
