package dev.jptx.frontend.library;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.apache.commons.numbers.core.DD;

/**
 * A function's value to about 90 bits, as {@code value * 2^exponent} so that it survives the ends
 * of the range. It comes from plain Taylor series in Commons Numbers' double-double arithmetic, and
 * only for arguments whose result is finite and not zero.
 */
record Reference(DD value, int exponent) {
  private static final DD LN_2 = DD.from(Series.LN_2);
  private static final DD LN_10 = DD.from(Series.LN_10);
  private static final DD HALF_PI = DD.from(Series.HALF_PI);

  /** Below this, no function here differs from its first term. */
  private static final double TINY = 0x1p-200;

  /** How far a result is from this value, in this value's ulps. */
  double ulpsFrom(double result) {
    double towardZero =
        value.hi() * Math.signum(value.lo()) < 0 ? Math.nextAfter(value.hi(), 0) : value.hi();
    double ulp = Math.max(Math.ulp(towardZero), Math.scalb(Double.MIN_VALUE, -exponent));
    return Math.abs(value.subtract(Math.scalb(result, -exponent)).doubleValue()) / ulp;
  }

  double signOfChangeTo(Reference other) {
    return Math.signum(other.value.scalb(other.exponent - exponent).subtract(value).hi());
  }

  static Reference exp(double x) {
    return exp(DD.of(x));
  }

  private static Reference exp(DD x) {
    int k = (int) Math.rint(x.hi() / LN_2.hi());
    return new Reference(expm1Series(x.subtract(LN_2.multiply(k))).add(1), k);
  }

  static Reference expm1(double x) {
    if (Math.abs(x) < 1) {
      return of(expm1Series(DD.of(x)));
    }
    return x > 200 ? exp(x) : of(exp(Math.max(x, -200)).unscaled().subtract(1));
  }

  static Reference sinh(double x) {
    if (Math.abs(x) > 100) {
      Reference exp = exp(Math.abs(x));
      return new Reference(exp.value.multiply(Math.signum(x)), exp.exponent - 1);
    }
    return of(expm1(x).value.subtract(expm1(-x).value).multiply(0.5));
  }

  static Reference cosh(double x) {
    Reference sinh = sinh(Math.abs(x));
    return Math.abs(x) > 100 ? sinh : of(sinh.value.square().add(1).sqrt());
  }

  static Reference tanh(double x) {
    double clamped = Math.max(-100, Math.min(x, 100));
    return of(sinh(clamped).value.divide(cosh(clamped).value));
  }

  static Reference pow(double x, double y) {
    Reference magnitude = Math.abs(x) == 1 ? of(DD.ONE) : exp(log(Math.abs(x)).value.multiply(y));
    return x < 0 && y % 2 != 0
        ? new Reference(magnitude.value.negate(), magnitude.exponent)
        : magnitude;
  }

  static Reference cbrt(double x) {
    Reference magnitude = exp(log(Math.abs(x)).value.divide(3));
    return new Reference(magnitude.value.multiply(Math.signum(x)), magnitude.exponent);
  }

  static Reference hypot(double x, double y) {
    int e = Math.getExponent(Math.max(Math.abs(x), Math.abs(y)));
    return new Reference(
        DD.ofSquare(Math.scalb(x, -e)).add(DD.ofSquare(Math.scalb(y, -e))).sqrt(), e);
  }

  static Reference log(double x) {
    return log(DD.of(x));
  }

  private static Reference log(DD x) {
    int e = (int) Math.rint(Math.log(x.hi()) / LN_2.hi());
    return of(log1pSeries(x.scalb(-e).subtract(1)).add(LN_2.multiply(e)));
  }

  static Reference log10(double x) {
    return of(log(x).value.divide(LN_10));
  }

  static Reference log1p(double x) {
    return Math.abs(x) < 0.25 ? of(log1pSeries(DD.of(x))) : log(DD.ofSum(1, x));
  }

  static Reference sin(double x) {
    return of(Math.abs(x) < TINY ? DD.of(x) : sin(x, 0));
  }

  static Reference cos(double x) {
    return of(Math.abs(x) < TINY ? DD.ONE : sin(x, 1));
  }

  static Reference tan(double x) {
    return of(sin(x).value.divide(cos(x).value));
  }

  private static DD sin(double x, int extraQuarterTurns) {
    BigDecimal angle = new BigDecimal(x);
    BigDecimal halfPi =
        Series.HALF_PI.setScale(60 + Math.max(0, Math.getExponent(x)) / 3, RoundingMode.DOWN);
    BigDecimal turns = angle.divide(halfPi, 0, RoundingMode.HALF_EVEN);
    DD r = DD.from(angle.subtract(turns.multiply(halfPi)).round(MathContext.DECIMAL128));
    int quadrant = turns.intValue() + extraQuarterTurns;
    boolean sine = (quadrant & 1) == 0;
    DD sum = DD.ONE;
    for (int n = sine ? 27 : 26; n > 1; n -= 2) {
      sum = DD.ONE.subtract(sum.multiply(r.square()).divide(n * (n - 1)));
    }
    return (sine ? sum.multiply(r) : sum).multiply((quadrant & 2) == 0 ? 1 : -1);
  }

  static Reference asin(double x) {
    return of(direction(DD.of(x), otherLeg(x)));
  }

  static Reference acos(double x) {
    return of(direction(otherLeg(x), DD.of(x)));
  }

  private static DD otherLeg(double x) {
    return DD.ofSum(1, x).multiply(DD.ofSum(1, -x)).sqrt();
  }

  static Reference atan(double x) {
    return atan2(x, 1);
  }

  static Reference atan2(double y, double x) {
    int ofX = Math.getExponent(x);
    int ofY = Math.getExponent(y);
    if (x > 0 && ofY < ofX - 200) {
      return new Reference(DD.fromQuotient(Math.scalb(y, -ofY), Math.scalb(x, -ofX)), ofY - ofX);
    }
    int e = Math.max(ofX, ofY);
    DD angle = direction(DD.of(Math.scalb(Math.abs(y), -e)), DD.of(Math.scalb(x, -e)));
    return of(angle.multiply(Math.copySign(1, y)));
  }

  private static DD direction(DD y, DD x) {
    if (y.hi() < 0) {
      return direction(y.negate(), x).negate();
    }
    if (x.hi() < 0) {
      return HALF_PI.multiply(2).subtract(direction(y, x.negate()));
    }
    if (y.hi() > x.hi()) {
      return HALF_PI.subtract(direction(x, y));
    }
    DD t = y.divide(x);
    if (t.hi() > 0.2) {
      return direction(t, t.square().add(1).sqrt().add(1)).multiply(2);
    }
    return oddPowersOverExponents(t, t.square().negate());
  }

  private static DD expm1Series(DD x) {
    DD sum = DD.ONE;
    for (int n = 28; n > 1; n--) {
      sum = sum.multiply(x).divide(n).add(1);
    }
    return sum.multiply(x);
  }

  private static DD log1pSeries(DD x) {
    DD s = x.divide(x.add(2));
    return Math.abs(x.hi()) < TINY ? x : oddPowersOverExponents(s, s.square()).multiply(2);
  }

  private static DD oddPowersOverExponents(DD x, DD signedSquare) {
    DD sum = DD.ZERO;
    for (int n = 43; n > 0; n -= 2) {
      sum = sum.multiply(signedSquare).add(DD.fromQuotient(1, n));
    }
    return sum.multiply(x);
  }

  private DD unscaled() {
    return value.scalb(exponent);
  }

  private static Reference of(DD value) {
    return new Reference(value, 0);
  }
}
