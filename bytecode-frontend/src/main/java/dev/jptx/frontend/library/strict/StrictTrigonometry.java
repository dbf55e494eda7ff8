package dev.jptx.frontend.library.strict;

import static dev.jptx.frontend.library.strict.HighWords.magnitude;
import static dev.jptx.frontend.library.strict.HighWords.withoutLowWord;

/** The sine, the cosine and the tangent. */
final class StrictTrigonometry {
  private static final double S1 = -0x1.5555555555549p-3;

  private StrictTrigonometry() {}

  static double sin(double x) {
    double sine = sinAfter(0, Math.abs(x));
    return x == 0 ? x : x < 0 ? -sine : sine;
  }

  static double cos(double x) {
    return sinAfter(1, Math.abs(x));
  }

  private static double sinAfter(int quarterTurns, double x) {
    StrictAngle angle = StrictAngle.of(x);
    int quadrant = angle.quadrant() + quarterTurns;
    double value =
        (quadrant & 1) == 0
            ? sinNearZero(angle.high(), angle.low(), StrictAngle.isSmall(x))
            : cosNearZero(angle.high(), angle.low());
    return (quadrant & 2) == 0 ? value : -value;
  }

  private static double sinNearZero(double x, double low, boolean isExact) {
    if (Math.abs(x) < 0x1p-27) {
      return x;
    }
    double z = x * x;
    double cube = z * x;
    double r = 0x1.71de357b1fe7dp-19 + z * (-0x1.ae5e68a2b9cebp-26 + z * 0x1.5d93a5acfd57cp-33);
    r = 0x1.111111110f8a6p-7 + z * (-0x1.a01a019c161d5p-13 + z * r);
    return isExact ? x + cube * (S1 + z * r) : x - ((z * (0.5 * low - cube * r) - low) - cube * S1);
  }

  private static double cosNearZero(double x, double low) {
    double z = x * x;
    double r = -0x1.27e4f809c52adp-22 + z * (0x1.1ee9ebdb4b1c4p-29 + z * -0x1.8fae9be8838d4p-37);
    r =
        z
            * (0x1.555555555554cp-5
                + z * (-0x1.6c16c16c15177p-10 + z * (0x1.a01a019cb159p-16 + z * r)));
    // Taking this from both 1 and z / 2 is exact.
    int size = magnitude(x);
    double shared =
        size < 0x3fd33333 ? 0 : size > 0x3fe90000 ? 0.28125 : withoutLowWord(Math.abs(x)) / 4;
    return (1 - shared) - ((0.5 * z - shared) - (z * r - x * low));
  }

  static double tan(double x) {
    StrictAngle angle = StrictAngle.of(Math.abs(x));
    double value = tanNearZero(angle.high(), angle.low(), (angle.quadrant() & 1) != 0);
    return x == 0 ? x : x < 0 ? -value : value;
  }

  /** If it is turned by a quarter, -1 / tan. */
  private static double tanNearZero(double x, double low, boolean isTurned) {
    if (Math.abs(x) < 0x1p-28) {
      return isTurned ? negatedReciprocal(x, low) : x;
    }
    if (magnitude(x) < 0x3fe59428) {
      double excess = excessOfTan(x, low);
      return isTurned ? negatedReciprocal(x, excess) : x + excess;
    }
    double rest = (Math.PI / 4 - Math.abs(x)) + (0x1.1a62633145c07p-55 - (x < 0 ? -low : low));
    double excess = excessOfTan(rest, 0);
    double tan = rest + excess;
    double one = isTurned ? -1 : 1;
    return (x < 0 ? -1 : 1) * (one - 2 * (rest - (tan * tan / (tan + one) - excess)));
  }

  /** tan(x + low) - x. */
  private static double excessOfTan(double x, double low) {
    double z = x * x;
    double w = z * z;
    double odd = 0x1.344d8f2f26501p-11 + w * (0x1.47e88a03792a6p-14 + w * -0x1.375cbdb605373p-16);
    odd = 0x1.111111110fe7ap-3 + w * (0x1.664f48406d637p-6 + w * (0x1.d6d22c9560328p-9 + w * odd));
    double even = 0x1.026f71a8d1068p-12 + w * (0x1.2b80f32f0a7e9p-14 + w * 0x1.b2a7074bf7ad4p-16);
    even =
        0x1.ba1ba1bb341fep-5 + w * (0x1.226e3e96e8493p-7 + w * (0x1.7dbc8fee08315p-10 + w * even));
    double cube = z * x;
    return (low + z * (cube * (odd + z * even) + low)) + 0x1.5555555555563p-2 * cube;
  }

  private static double negatedReciprocal(double high, double low) {
    double top = withoutLowWord(high + low);
    double rough = -1 / (high + low);
    double t = withoutLowWord(rough);
    return t + rough * ((1 + t * top) + t * (low - (top - high)));
  }
}
