package dev.jptx.frontend.library.strict;

import static dev.jptx.frontend.library.strict.HighWords.magnitude;
import static dev.jptx.frontend.library.strict.HighWords.scaled;

import dev.jptx.frontend.library.Coefficients;

/** An angle as whole quarter turns, of which the two low bits count, and a rest in two parts. */
record StrictAngle(int quadrant, double high, double low) {
  private static final int DIGIT_BITS = 24;
  private static final long DIGIT_MASK = (1 << DIGIT_BITS) - 1;
  private static final int SIGNIFICANT_DIGITS = 5;
  private static final int MOST_DIGITS = 12;

  /** Whether it is its own rest. */
  static boolean isSmall(double x) {
    return magnitude(x) <= 0x3fe921fb;
  }

  /** Reduces an angle that is not negative. */
  static StrictAngle of(double x) {
    if (isSmall(x) || !Double.isFinite(x)) {
      return new StrictAngle(0, isSmall(x) ? x : Double.NaN, 0);
    }
    return magnitude(x) <= 0x413921fb ? bySubtraction(x) : byDigits(x);
  }

  /** Cody and Waite's method. It takes further parts of pi / 2 if the first ones cancel. */
  private static StrictAngle bySubtraction(double x) {
    boolean isFirst = magnitude(x) < 0x4002d97c;
    int n = isFirst ? 1 : (int) (x * 0x1.45f306dc9c883p-1 + 0.5);
    double rest = x - n * 0x1.921fb544p0;
    double tail = n * 0x1.0b4611a626331p-34;
    boolean mayCancel = n >= 32 || magnitude(x) == magnitude(n * (Math.PI / 2));
    for (int part = 0; part < 2 && mayCancel; part++) {
      int cancelled = Math.getExponent(x) - Math.getExponent(rest - tail);
      if (isFirst ? part == 0 : cancelled > (part == 0 ? 16 : 49)) {
        double taken = n * (part == 0 ? 0x1.0b4611a6p-34 : 0x1.3198a2ep-69);
        double next = rest - taken;
        tail = n * (part == 0 ? 0x1.3198a2e037073p-69 : 0x1.b839a252049c1p-104);
        tail -= isFirst ? 0 : (rest - next) - taken;
        rest = next;
      }
    }
    return new StrictAngle(n, rest - tail, (rest - (rest - tail)) - tail);
  }

  /** Payne and Hanek's method: multiplies by as many digits of 2 / pi as leave five that count. */
  private static StrictAngle byDigits(double x) {
    int exponent = Math.getExponent(x) - 23;
    int skipped = Math.max(0, (exponent - 3) / DIGIT_BITS);
    // Counted in the three leading digits.
    int point = DIGIT_BITS * (skipped + 2) - exponent;
    long[] digits = new long[MOST_DIGITS];
    for (int count = SIGNIFICANT_DIGITS + 1; ; ) {
      multiply(x, skipped, digits, count);
      long top = (digits[0] << (2 * DIGIT_BITS)) + (digits[1] << DIGIT_BITS) + digits[2];
      boolean roundsUp = (top >> (point - 1) & 1) != 0;
      int quadrant = (int) (top >> point) + (roundsUp ? 1 : 0);
      long fraction = (roundsUp ? -top - negateTail(digits, count) : top) & ((1L << point) - 1);
      for (int i = 0; i < 3; i++) {
        digits[i] = (fraction >> ((2 - i) * DIGIT_BITS)) & DIGIT_MASK;
      }
      int first = 0;
      while (digits[first] == 0) {
        first++;
      }
      if (count - first >= SIGNIFICANT_DIGITS) {
        double unit = scaled(roundsUp ? -1 : 1, (2 - first) * DIGIT_BITS - point);
        return inRadians(quadrant, digits, first, count, unit);
      }
      count = first + SIGNIFICANT_DIGITS;
    }
  }

  /** The first digit takes all that is carried into it. */
  private static void multiply(double x, int skipped, long[] digits, int count) {
    long mantissa = (Double.doubleToRawLongBits(x) & ((1L << 52) - 1)) | (1L << 52);
    long carry = 0;
    for (int i = count - 1; i > 0; i--) {
      int at = skipped + i - 1;
      carry += (mantissa >> 29) * digitOfTwoOverPi(at);
      carry += (mantissa >> 5 & DIGIT_MASK) * digitOfTwoOverPi(at - 1);
      carry += (mantissa << 19 & DIGIT_MASK) * digitOfTwoOverPi(at - 2);
      digits[i] = carry & DIGIT_MASK;
      carry >>= DIGIT_BITS;
    }
    digits[0] = carry;
  }

  private static long digitOfTwoOverPi(int index) {
    int bit = DIGIT_BITS * index + 2;
    long word = Coefficients.turnsPerRadian(bit >> 6) << bit;
    return (word | Coefficients.turnsPerRadian((bit >> 6) + 1) >>> 1 >>> ~bit)
        >>> (64 - DIGIT_BITS);
  }

  /** Negates the digits after the three leading ones. Returns what that borrows from those. */
  private static long negateTail(long[] digits, int count) {
    long borrow = 0;
    for (int i = count - 1; i > 2; i--) {
      long negated = -digits[i] - borrow;
      digits[i] = negated & DIGIT_MASK;
      borrow = negated < 0 ? 1 : 0;
    }
    return borrow;
  }

  /** The first digit counts quarter turns in that unit. */
  private static StrictAngle inRadians(
      int quadrant, long[] digits, int first, int count, double unit) {
    double[] halfPi = {0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48, 0x1.8cc516p-72, 0x1.01b838p-96};
    double[] terms = new double[MOST_DIGITS];
    double high = 0;
    for (int i = count - first - 1; i >= 0; i--) {
      for (int k = 0; k < halfPi.length && k <= i; k++) {
        terms[i] += halfPi[k] * (digits[first + i - k] * scaled(unit, (k - i) * DIGIT_BITS));
      }
      high += terms[i];
    }
    double low = -high;
    for (int i = 0; i < count - first; i++) {
      low += terms[i];
    }
    return new StrictAngle(quadrant, high, low);
  }
}
