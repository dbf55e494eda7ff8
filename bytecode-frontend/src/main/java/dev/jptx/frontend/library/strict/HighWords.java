package dev.jptx.frontend.library.strict;

/** The halves of a double, in which fdlibm states its thresholds. */
final class HighWords {
  private HighWords() {}

  /** The high word, without the sign. */
  static int magnitude(double x) {
    return (int) (Double.doubleToRawLongBits(x) >> 32) & 0x7fffffff;
  }

  static double withoutLowWord(double x) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(x) & -1L << 32);
  }

  /** Adds to the exponent of a normal number. */
  static double scaled(double x, int exponent) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(x) + ((long) exponent << 52));
  }
}
