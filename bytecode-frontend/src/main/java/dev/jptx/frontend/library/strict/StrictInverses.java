package dev.jptx.frontend.library.strict;

import static dev.jptx.frontend.library.strict.HighWords.magnitude;
import static dev.jptx.frontend.library.strict.HighWords.withoutLowWord;

/** The inverse trigonometric functions. */
final class StrictInverses {
  private static final double HALF_PI = Math.PI / 2;
  private static final double HALF_PI_LOW = 0x1.1a62633145c07p-54;

  private StrictInverses() {}

  static double asin(double x) {
    double size = Math.abs(x);
    if (size < 0.5) {
      return size < 0x1p-27 ? x : x + x * ratio(x * x);
    }
    double z = (1 - size) * 0.5;
    double root = Math.sqrt(z);
    double ratio = ratio(z);
    if (magnitude(x) >= 0x3fef3333) {
      return Math.copySign(HALF_PI - (2 * (root + root * ratio) - HALF_PI_LOW), x);
    }
    double small = 2 * root * ratio - (HALF_PI_LOW - 2 * restOfRoot(z, root));
    return Math.copySign(HALF_PI / 2 - (small - (HALF_PI / 2 - 2 * withoutLowWord(root))), x);
  }

  static double acos(double x) {
    if (Math.abs(x) < 0.5) {
      return HALF_PI - (x - (HALF_PI_LOW - x * ratio(x * x)));
    }
    double z = (1 - Math.abs(x)) * 0.5;
    double root = Math.sqrt(z);
    double excess = ratio(z) * root;
    if (x < 0) {
      return Math.PI - 2 * (root + (excess - HALF_PI_LOW));
    }
    return x == 1 ? 0 : 2 * (withoutLowWord(root) + (excess + restOfRoot(z, root)));
  }

  /** What the high word of the root of z lacks. */
  private static double restOfRoot(double z, double root) {
    double high = withoutLowWord(root);
    return (z - high * high) / (root + high);
  }

  /** asin(x) / x - 1, for z = x^2. */
  private static double ratio(double z) {
    double p = -0x1.48228b5688f3bp-5 + z * (0x1.9efe07501b288p-11 + z * 0x1.23de10dfdf709p-15);
    p = 0x1.5555555555555p-3 + z * (-0x1.4d61203eb6f7dp-2 + z * (0x1.9c1550e884455p-3 + z * p));
    double q = 0x1.02ae59c598ac8p1 + z * (-0x1.6066c1b8d0159p-1 + z * 0x1.3b8c5b12e9282p-4);
    return z * p / (1 + z * (-0x1.33a271c8a2d4bp1 + z * q));
  }

  static double atan(double x) {
    double size = Math.abs(x);
    if (size < 0x1p-29) {
      return x;
    }
    // The angle is a known one, in two parts, plus the arctangent of a small rest.
    double high = HALF_PI;
    double low = HALF_PI_LOW;
    double rest;
    if (size < 7.0 / 16) {
      high = 0;
      low = 0;
      rest = size;
    } else if (size < 11.0 / 16) {
      high = 0x1.dac670561bb4fp-2;
      low = 0x1.a2b7f222f65e2p-56;
      rest = (2 * size - 1) / (2 + size);
    } else if (size < 19.0 / 16) {
      high = HALF_PI / 2;
      low = HALF_PI_LOW / 2;
      rest = (size - 1) / (size + 1);
    } else if (size < 39.0 / 16) {
      high = 0x1.f730bd281f69bp-1;
      low = 0x1.007887af0cbbdp-56;
      rest = (size - 1.5) / (1 + 1.5 * size);
    } else {
      rest = -1 / size;
    }
    return Math.copySign(high - ((rest * shortfall(rest * rest) - low) - rest), x);
  }

  /** 1 - atan(x) / x, for z = x^2. */
  private static double shortfall(double z) {
    double w = z * z;
    double odd = 0x1.10d66a0d03d51p-4 + w * (0x1.97b4b24760debp-5 + w * 0x1.0ad3ae322da11p-6);
    odd = 0x1.555555555550dp-2 + w * (0x1.24924920083ffp-3 + w * (0x1.745cdc54c206ep-4 + w * odd));
    double even = -0x1.3b0f2af749a6dp-4 + w * (-0x1.dde2d52defd9ap-5 + w * -0x1.2b4442c6a6c2fp-5);
    return z * odd + w * (-0x1.999999998ebc4p-3 + w * (-0x1.c71c6fe231671p-4 + w * even));
  }

  static double atan2(double y, double x) {
    if (Double.isNaN(x) || Double.isNaN(y)) {
      return Double.NaN;
    }
    boolean isLeft = Double.doubleToRawLongBits(x) < 0;
    if (y == 0 || (Double.isInfinite(x) && !Double.isInfinite(y))) {
      return Math.copySign(isLeft ? Math.PI : 0, y);
    } else if (Double.isInfinite(x)) {
      return Math.copySign((isLeft ? 3 : 1) * (HALF_PI / 2), y);
    } else if (x == 0 || Double.isInfinite(y)) {
      return Math.copySign(HALF_PI, y);
    }
    int steepness = (magnitude(y) - magnitude(x)) >> 20;
    double angle = steepness > 60 ? HALF_PI : atan(Math.abs(y / x));
    return Math.copySign(isLeft ? Math.PI - (angle - 2 * HALF_PI_LOW) : angle, y);
  }
}
