package dev.jptx.frontend.library;

/** Serves the one exact method of {@link StrictMath} that differs: a NaN's sign is positive. */
final class StrictMathSubstitute {
  private StrictMathSubstitute() {}

  static float copySign(float magnitude, float sign) {
    return Math.copySign(magnitude, Float.isNaN(sign) ? 1 : sign);
  }

  static double copySign(double magnitude, double sign) {
    return Math.copySign(magnitude, Double.isNaN(sign) ? 1 : sign);
  }
}
