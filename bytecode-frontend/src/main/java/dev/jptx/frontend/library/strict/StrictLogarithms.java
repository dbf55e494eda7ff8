package dev.jptx.frontend.library.strict;

import static dev.jptx.frontend.library.strict.HighWords.magnitude;
import static dev.jptx.frontend.library.strict.HighWords.scaled;

/** The logarithms. */
final class StrictLogarithms {
  static final double LN2_HIGH = 0x1.62e42feep-1;
  static final double LN2_LOW = 0x1.a39ef35793c76p-33;
  private static final double L1 = 0x1.5555555555593p-1;
  private static final double L2 = 0x1.999999997fa04p-2;
  private static final double L3 = 0x1.2492494229359p-2;
  private static final double L4 = 0x1.c71c51d8e78afp-3;
  private static final double L5 = 0x1.7466496cb03dep-3;
  private static final double L6 = 0x1.39a09d078c69fp-3;
  private static final double L7 = 0x1.2f112df3e5244p-3;

  private StrictLogarithms() {}

  static double log(double x) {
    if (!(x > 0 && x < Double.POSITIVE_INFINITY)) {
      return x == 0 ? Double.NEGATIVE_INFINITY : x < 0 ? Double.NaN : x;
    }
    boolean subnormal = x < Double.MIN_NORMAL;
    long bits = Double.doubleToRawLongBits(subnormal ? x * 0x1p54 : x);
    int fraction = (int) (bits >> 32) & 0xfffff;
    // x is 2^k (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
    int exponent = (int) (bits >> 52) - 1023 + (fraction >= 0x6a09c ? 1 : 0);
    double f = Double.longBitsToDouble(bits - ((long) exponent << 52)) - 1;
    double k = exponent - (subnormal ? 54 : 0);
    if (fraction == 0 || fraction >= 0xffffe) {
      return k * LN2_HIGH - ((f * f * (0.5 - (1.0 / 3) * f) - k * LN2_LOW) - f);
    }
    double s = f / (2 + f);
    double series = series(s * s);
    double halfSquare = 0.5 * f * f;
    double correction =
        fraction >= 0x6147a && fraction <= 0x6b851
            ? halfSquare - (s * (halfSquare + series) + k * LN2_LOW)
            : s * (f - series) - k * LN2_LOW;
    return k * LN2_HIGH - (correction - f);
  }

  static double log10(double x) {
    if (!(x > 0 && x < Double.POSITIVE_INFINITY)) {
      return x == 0 ? Double.NEGATIVE_INFINITY : x < 0 ? Double.NaN : x;
    }
    int shift = x < Double.MIN_NORMAL ? 54 : 0;
    double normal = shift == 0 ? x : x * 0x1p54;
    int k = Math.getExponent(normal) - shift + (x < 1 ? 1 : 0);
    double rest = log(scaled(normal, -k - shift));
    return (k * 0x1.9fef311f12b36p-42 + 0x1.bcb7b1526e50ep-2 * rest) + k * 0x1.34413509f6p-2;
  }

  static double log1p(double x) {
    if (!(x > -1 && x < Double.POSITIVE_INFINITY)) {
      return x == -1 ? Double.NEGATIVE_INFINITY : x < 0 ? Double.NaN : x;
    }
    if (Math.abs(x) < 0x1p-29) {
      return Math.abs(x) < 0x1p-54 ? x : x - x * x * 0.5;
    }
    if (magnitude(x) < (x > 0 ? 0x3fda827a : 0x3fd2bec4)) {
      return log1p(x, 0, 0, false);
    }
    double sum = x < 0x1p53 ? 1 + x : x;
    int fraction = magnitude(sum) & 0xfffff;
    int k = Math.getExponent(sum) + (fraction >= 0x6a09e ? 1 : 0);
    double lost = sum >= 2 ? 1 - (sum - x) : x - (sum - 1);
    double correction = k == 0 || x >= 0x1p53 ? 0 : lost / sum;
    return log1p(scaled(sum, -k) - 1, k, correction, fraction == 0 || fraction > 0xffffc);
  }

  /** The logarithm of 2^k (1 + f), plus a correction. */
  private static double log1p(double f, int k, double correction, boolean isTiny) {
    double halfSquare = 0.5 * f * f;
    double low = k * LN2_LOW + correction;
    if (isTiny) {
      return k * LN2_HIGH - ((halfSquare * (1 - (2.0 / 3) * f) - low) - f);
    }
    double s = f / (2 + f);
    double z = s * s;
    double tail = L4 + z * (L5 + z * (L6 + z * L7));
    double series = z * (L1 + z * (L2 + z * (L3 + z * tail)));
    return k * LN2_HIGH - ((halfSquare - (s * (halfSquare + series) + low)) - f);
  }

  private static double series(double z) {
    double w = z * z;
    double even = L2 + w * (L4 + w * L6);
    double odd = L3 + w * (L5 + w * L7);
    return z * (L1 + w * odd) + w * even;
  }
}
