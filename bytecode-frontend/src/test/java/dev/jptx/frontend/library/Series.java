package dev.jptx.frontend.library;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.IntFunction;

/** Elementary functions of small arguments, summed from their series in BigDecimal. */
final class Series {
  static final MathContext DIGITS = new MathContext(70);
  static final BigDecimal TWO = BigDecimal.valueOf(2);

  /** Enough digits to reduce the largest double by. */
  static final MathContext MANY_DIGITS = new MathContext(420);

  static final BigDecimal PI = atan(ONE, MANY_DIGITS).multiply(BigDecimal.valueOf(4));
  static final BigDecimal HALF_PI = PI.divide(TWO);
  static final BigDecimal LN_2 = log(TWO);
  static final BigDecimal LN_10 = log(BigDecimal.TEN);

  private Series() {}

  static BigDecimal exp(BigDecimal x) {
    return sum(ONE, n -> divide(x, n), DIGITS);
  }

  static BigDecimal sin(BigDecimal x) {
    return sum(x, n -> divide(x.pow(2).negate(), 2 * n * (2 * n + 1)), DIGITS);
  }

  static BigDecimal cos(BigDecimal x) {
    return sum(ONE, n -> divide(x.pow(2).negate(), 2 * n * (2 * n - 1)), DIGITS);
  }

  static BigDecimal tan(BigDecimal x) {
    return sin(x).divide(cos(x), DIGITS);
  }

  static BigDecimal tanh(BigDecimal x) {
    BigDecimal exp = exp(x.multiply(TWO));
    return exp.subtract(ONE).divide(exp.add(ONE), DIGITS);
  }

  static BigDecimal log(BigDecimal x) {
    return atanh(x.subtract(ONE).divide(x.add(ONE), DIGITS)).multiply(TWO);
  }

  static BigDecimal atanh(BigDecimal x) {
    return sum(
        x, n -> divide(x.pow(2).multiply(BigDecimal.valueOf(2L * n - 1)), 2 * n + 1), DIGITS);
  }

  static BigDecimal asin(BigDecimal x) {
    return atan(x.divide(ONE.subtract(x.pow(2)).sqrt(DIGITS), DIGITS));
  }

  static BigDecimal atan(BigDecimal x) {
    return atan(x, DIGITS);
  }

  /** Euler's series, which converges for every x. */
  private static BigDecimal atan(BigDecimal x, MathContext digits) {
    BigDecimal first = x.divide(ONE.add(x.pow(2)), digits);
    BigDecimal ratio = first.multiply(x, digits);
    return sum(
        first,
        n ->
            ratio
                .multiply(BigDecimal.valueOf(2L * n))
                .divide(BigDecimal.valueOf(2L * n + 1), digits),
        digits);
  }

  static BigDecimal divide(BigDecimal x, int divisor) {
    return x.divide(BigDecimal.valueOf(divisor), DIGITS);
  }

  private static BigDecimal sum(
      BigDecimal first, IntFunction<BigDecimal> ratioToPrevious, MathContext digits) {
    BigDecimal negligible = first.abs().movePointLeft(digits.getPrecision());
    BigDecimal sum = ZERO;
    BigDecimal term = first;
    for (int n = 1; term.abs().compareTo(negligible) > 0; n++) {
      sum = sum.add(term, digits);
      term = term.multiply(ratioToPrevious.apply(n), digits);
    }
    return sum;
  }
}
