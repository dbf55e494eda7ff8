package dev.jptx.frontend.library;

/**
 * The unevaluated sum of two doubles, which carries a result's rounding errors along so that it is
 * rounded only once. It is <i>normalized</i> when {@code low} is about an ulp of {@code high} or
 * less. Operations do not normalize, since most callers have no need.
 */
record DoubleDouble(double high, double low) {
  static DoubleDouble of(double x) {
    return new DoubleDouble(x, -0.0); // the zero whose addition folds away
  }

  /** The exact sum. */
  static DoubleDouble sum(double a, double b) {
    double sum = a + b;
    double shareOfB = sum - a;
    return new DoubleDouble(sum, (a - (sum - shareOfB)) + (b - shareOfB));
  }

  /** The exact sum, if {@code large} is a multiple of the ulp of {@code small}. */
  static DoubleDouble orderedSum(double large, double small) {
    double sum = large + small;
    return new DoubleDouble(sum, (large - sum) + small);
  }

  /** The exact product. */
  static DoubleDouble product(double a, double b) {
    double product = a * b;
    return new DoubleDouble(product, Math.fma(a, b, -product));
  }

  /** {@code a * b + large}, if that is within a factor of two of {@code large}. */
  static DoubleDouble productPlus(double a, double b, double large) {
    double sum = Math.fma(a, b, large);
    return new DoubleDouble(sum, Math.fma(a, b, large - sum));
  }

  /** 1 / x to about half an ulp, if both are normal. One cubic step triples the hardware's bits. */
  static double reciprocal(double x) {
    double guess = Hardware.rcpApprox(x);
    double error = Math.fma(-x, guess, 1);
    return Math.fma(Math.fma(error, error, error), guess, guess);
  }

  /** Adds a number that is no larger than this one, unless this one is zero. */
  DoubleDouble plus(DoubleDouble small) {
    return orderedSum(high, small.high).plusTail(low + small.low);
  }

  /** Adds a term so small that its rounding error does not count. */
  DoubleDouble plusTail(double tail) {
    return new DoubleDouble(high, low + tail);
  }

  DoubleDouble plusTail(double a, double b) {
    return new DoubleDouble(high, Math.fma(a, b, low));
  }

  DoubleDouble times(double factor) {
    return product(high, factor).plusTail(low, factor);
  }

  /** One of the factors must be normalized. */
  DoubleDouble times(DoubleDouble factor) {
    return times(factor.high).plusTail(high, factor.low);
  }

  /** Multiplies by a factor that rounds nothing, such as a power of two. */
  DoubleDouble scaled(double factor) {
    return new DoubleDouble(high * factor, low * factor);
  }

  /** Both must be normalized. */
  DoubleDouble dividedBy(DoubleDouble divisor) {
    double reciprocal = reciprocal(divisor.high);
    double quotient = high * reciprocal;
    double rest = Math.fma(-quotient, divisor.low, Math.fma(-quotient, divisor.high, high) + low);
    return new DoubleDouble(quotient, rest * reciprocal);
  }

  /** This must be normalized and positive. */
  DoubleDouble sqrt() {
    double root = Math.sqrt(high);
    return new DoubleDouble(root, (Math.fma(-root, root, high) + low) * reciprocal(2 * root));
  }

  DoubleDouble normalized() {
    return orderedSum(high, low);
  }

  double rounded() {
    return high + low;
  }
}
