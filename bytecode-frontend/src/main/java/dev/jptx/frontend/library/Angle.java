package dev.jptx.frontend.library;

/**
 * An angle as whole quarter turns and a rest of at most about pi / 4. Only the two low bits of
 * {@code quadrant} count. The rest keeps its relative accuracy even for the double closest to a
 * multiple of pi / 2, which is about 2^-61 away.
 */
record Angle(int quadrant, DoubleDouble rest) {
  /** Reduces an angle that is not negative. */
  static Angle of(double x) {
    return x < 0x1p32 ? bySubtraction(x) : byFractionOfTurn(Hardware.rare(x));
  }

  /** Cody and Waite's method, with pi / 2 in three parts. */
  private static Angle bySubtraction(double x) {
    double shifted = Math.fma(x, 2 / Math.PI, FloatBits.ROUNDER);
    double minusK = FloatBits.ROUNDER - shifted;
    double exact = Math.fma(minusK, Coefficients.HALF_PI, x);
    double high = exact + minusK * Coefficients.HALF_PI_LOW;
    double low = Math.fma(minusK, Coefficients.HALF_PI_LOW, exact - high);
    return new Angle(
        FloatBits.low(shifted),
        new DoubleDouble(high, low).plusTail(minusK, Coefficients.HALF_PI_LOWEST));
  }

  /**
   * Payne and Hanek's method, for x of at least 1. With x = m 2^e, the first e bits of 1 / 2pi only
   * add whole turns, and the next 192 decide the top 128 bits of the fraction of a turn.
   */
  static Angle byFractionOfTurn(double x) {
    long m = (Double.doubleToRawLongBits(x) & ((1L << 52) - 1)) | (1L << 52);
    int e = Math.getExponent(x) - 52;
    long first = 0;
    long second = 0;
    long third = 0;
    long previous = 0;
    for (int index = e >> 6; index * 64 <= e + 192; index++) {
      long word = Coefficients.turnsPerRadian(index);
      first = second;
      second = third;
      third = (previous << e) | (word >>> 1 >>> ~e);
      previous = word;
    }
    long carried = Hardware.unsignedMultiplyHigh(m, third);
    long low = m * second + carried;
    long carry = Long.compareUnsigned(low, carried) < 0 ? 1 : 0;
    long high = m * first + Hardware.unsignedMultiplyHigh(m, second) + carry;

    // Below the quadrant's two bits lies a signed fraction of a quarter turn: 53 + 53 + 20 bits.
    double top = (double) (high << 2 >> 11) * 0x1p-53;
    double middle = (double) (((high & 0x1FF) << 44) | (low >>> 20)) * 0x1p-106;
    double bottom = Double.isFinite(x) ? ((int) low & 0xFFFFF) * 0x1p-126 : Double.NaN;
    DoubleDouble fraction = DoubleDouble.orderedSum(top, middle).plusTail(bottom);
    return new Angle((int) ((high + (1L << 61)) >>> 62), fraction.times(quarterTurn()));
  }

  static DoubleDouble quarterTurn() {
    return new DoubleDouble(Coefficients.HALF_PI, Coefficients.HALF_PI_LOW);
  }
}
