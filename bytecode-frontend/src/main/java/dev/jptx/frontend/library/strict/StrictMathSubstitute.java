package dev.jptx.frontend.library.strict;

/** Serves {@link StrictMath}. Its other functions are compiled from the JDK's bytecode. */
final class StrictMathSubstitute {
  private StrictMathSubstitute() {}

  static double sin(double x) {
    return StrictTrigonometry.sin(x);
  }

  static double cos(double x) {
    return StrictTrigonometry.cos(x);
  }

  static double tan(double x) {
    return StrictTrigonometry.tan(x);
  }

  static double asin(double x) {
    return StrictInverses.asin(x);
  }

  static double acos(double x) {
    return StrictInverses.acos(x);
  }

  static double atan(double x) {
    return StrictInverses.atan(x);
  }

  static double log(double x) {
    return StrictLogarithms.log(x);
  }

  static double log10(double x) {
    return StrictLogarithms.log10(x);
  }

  static double log1p(double x) {
    return StrictLogarithms.log1p(x);
  }

  static double expm1(double x) {
    return StrictExponentials.expm1(x);
  }

  static double sinh(double x) {
    return StrictExponentials.sinh(x);
  }

  static double cosh(double x) {
    return StrictExponentials.cosh(x);
  }

  static double tanh(double x) {
    return StrictExponentials.tanh(x);
  }

  static double atan2(double y, double x) {
    return StrictInverses.atan2(y, x);
  }
}
