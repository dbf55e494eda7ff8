package dev.jptx.frontend.library;

/** The fields of a floating-point number. A GPU keeps a double in two 32-bit registers. */
final class Bits {
  private Bits() {}

  /** The sign, the exponent and the top 20 bits of the fraction. */
  static int high(double x) {
    return (int) (Double.doubleToRawLongBits(x) >>> 32);
  }

  static int low(double x) {
    return (int) Double.doubleToRawLongBits(x);
  }

  static double withHigh(double x, int high) {
    return Double.longBitsToDouble(((long) high << 32) | Integer.toUnsignedLong(low(x)));
  }

  /** For an exponent of a normal double. */
  static double powerOfTwo(int exponent) {
    return withHigh(0, (exponent + 1023) << 20);
  }

  /** For an exponent of a normal float. */
  static float floatPowerOfTwo(int exponent) {
    return Float.intBitsToFloat((exponent + 127) << 23);
  }
}
