package dev.jptx.conformance.instructions;

/**
 * How far an approximate instruction may be off: what the tests of the math library assume, or else
 * what the manual promises. The simulator's result is the well-rounded one.
 */
@SuppressWarnings("ImmutableEnumChecker") // The measures are pure.
enum Tolerance {
  ONE_ULP(1, "ulps", Tolerance::steps),
  TWO_ULPS(2, "ulps", Tolerance::steps),
  /** The manual gives no bound for a tensor core's sum. This is an ulp for each of its terms. */
  SUM(17, "ulps", Tolerance::steps),
  /** Between NVIDIA's math library and the host's. */
  LIBRARY32(6, "ulps", Tolerance::steps),
  LIBRARY64(4, "ulps", (x, rounded, found) -> Math.abs(found - rounded) / Math.ulp(rounded)),
  UPPER_WORD(
      2,
      "ulps of the upper word",
      (x, rounded, found) ->
          Math.abs(Double.doubleToLongBits(found) - Double.doubleToLongBits(rounded)) / 0x1p32),
  SQRT(
      1,
      "times 2^-23, relative",
      (x, rounded, found) -> Math.abs(found / Math.sqrt(x) - 1) / 0x1p-23),
  RSQRT(
      1,
      "times 2^-22.9, relative",
      (x, rounded, found) -> Math.abs(found * Math.sqrt(x) - 1) / Math.pow(2, -22.9)),
  LOG2(
      1,
      "times 2^-22, relative beyond 1",
      (x, rounded, found) ->
          Math.abs(found - Math.log(x) / Math.log(2)) / Math.max(1, Math.abs(rounded)) / 0x1p-22),
  TANH(1, "times 2^-11, relative", (x, rounded, found) -> Math.abs(found / rounded - 1) / 0x1p-11),
  /** An H100's cosine is off by up to 1.016 times the manual's bound. No substitute uses it. */
  SINE(
      1.05, "times 2^-20.5", (x, rounded, found) -> Math.abs(found - rounded) / Math.pow(2, -20.5));

  final double limit;
  final String unit;
  private final Measure measure;

  Tolerance(double limit, String unit, Measure measure) {
    this.limit = limit;
    this.unit = unit;
    this.measure = measure;
  }

  /** In this one's unit. The library counts on exact zeros, infinities and NaNs, and on 2^0. */
  double error(double operand, double rounded, double found) {
    boolean exact = (this != SINE && (operand == 0 || rounded == 0)) || !Double.isFinite(rounded);
    if (exact || !Double.isFinite(found)) {
      return Double.compare(rounded, found) == 0 ? 0 : Double.POSITIVE_INFINITY;
    }
    return measure.error(operand, rounded, found);
  }

  private static double steps(double operand, double rounded, double found) {
    return Math.abs(
        (long) Float.floatToIntBits((float) found) - Float.floatToIntBits((float) rounded));
  }

  private interface Measure {
    double error(double operand, double rounded, double found);
  }
}
