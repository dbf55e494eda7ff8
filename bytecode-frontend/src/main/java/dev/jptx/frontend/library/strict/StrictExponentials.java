package dev.jptx.frontend.library.strict;

import static dev.jptx.frontend.library.strict.HighWords.magnitude;
import static dev.jptx.frontend.library.strict.HighWords.scaled;

/** {@code expm1}, and the hyperbolic functions that rest on it. */
final class StrictExponentials {
  /** The high word of the logarithm of the largest double. */
  private static final int NEAR_OVERFLOW = 0x40862e42;

  private StrictExponentials() {}

  static double expm1(double x) {
    int size = magnitude(x);
    if (Double.isNaN(x) || Math.abs(x) < 0x1p-54) {
      return x;
    } else if (x > 0x1.62e42fefa39efp9) {
      return Double.POSITIVE_INFINITY;
    } else if (x < 0 && size >= 0x4043687a) {
      return -1;
    }
    // x is k ln 2 + r.
    int nearest = (int) (0x1.71547652b82fep0 * x + Math.copySign(0.5, x));
    int k = size <= 0x3fd62e42 ? 0 : size >= 0x3ff0a2b2 ? nearest : x < 0 ? -1 : 1;
    double high = x - k * StrictLogarithms.LN2_HIGH;
    double low = k * StrictLogarithms.LN2_LOW;
    double r = high - low;
    double halfSquare = r * (0.5 * r);
    double series = series(halfSquare);
    double t = 3 - series * (0.5 * r);
    double e = halfSquare * ((series - t) / (6 - r * t));
    if (k == 0) {
      return r - (r * e - halfSquare);
    }
    double lost = (high - r) - low;
    return timesPowerOfTwoLessOne(r, (r * (e - lost) - lost) - halfSquare, k);
  }

  private static double series(double z) {
    double tail = -0x1.4ce199eaadbb7p-14 + z * (0x1.0cfca86e65239p-18 + z * -0x1.afdb76e09c32dp-23);
    return 1 + z * (-0x1.11111111110f4p-5 + z * (0x1.a01a019fe5585p-10 + z * tail));
  }

  /** 2^k (1 + r - e) - 1, in the order that loses least. */
  private static double timesPowerOfTwoLessOne(double r, double e, int k) {
    if (k == -1) {
      return 0.5 * (r - e) - 0.5;
    } else if (k == 1) {
      return r < -0.25 ? -2 * (e - (r + 0.5)) : 1 + 2 * (r - e);
    } else if (k < 0 || k > 56) {
      return scaled(1 - (e - r), k) - 1;
    }
    double unit = scaled(1, -k);
    return scaled(k < 20 ? (1 - unit) - (e - r) : (r - (e + unit)) + 1, k);
  }

  static double sinh(double x) {
    double size = Math.abs(x);
    if (!(size < 22)) {
      return Math.copySign(halfOfExp(size), x);
    }
    double t = expm1(size);
    double twice = size < 1 ? 2 * t - t * t / (t + 1) : t + t / (t + 1);
    return size < 0x1p-28 ? x : Math.copySign(0.5 * twice, x);
  }

  static double cosh(double x) {
    double size = Math.abs(x);
    if (magnitude(x) < 0x3fd62e43) {
      double t = expm1(size);
      double exp = 1 + t;
      return 1 + (t * t) / (exp + exp);
    }
    double half = halfOfExp(size);
    return size < 22 ? half + 0.5 / (2 * half) : half;
  }

  private static double halfOfExp(double x) {
    boolean inTwoSteps = magnitude(x) >= NEAR_OVERFLOW;
    double exp = StrictMath.exp(inTwoSteps ? 0.5 * x : x);
    return inTwoSteps ? 0.5 * exp * exp : 0.5 * exp;
  }

  static double tanh(double x) {
    double size = Math.abs(x);
    if (size >= 22 || size < 0x1p-55) {
      return size >= 22 ? Math.copySign(1, x) : x;
    }
    double t = expm1(size >= 1 ? 2 * size : -2 * size);
    return Math.copySign(size >= 1 ? 1 - 2 / (t + 2) : -t / (t + 2), x);
  }
}
