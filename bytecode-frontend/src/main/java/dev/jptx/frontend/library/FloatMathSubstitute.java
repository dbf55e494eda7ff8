package dev.jptx.frontend.library;

/**
 * Substitutes for {@code dev.jptx.FloatMath} in float arithmetic, which most GPUs run many times
 * faster than double. The bounds that class states hold for the worst hardware that the PTX manual
 * allows.
 */
final class FloatMathSubstitute {
  private static final int BITS_OF_SQRT_HALF = 0x3F3504F3;
  private static final float HALF_PI = Coefficients.FLOAT_HALF_PI;

  private FloatMathSubstitute() {}

  static float rsqrt(float x) {
    boolean subnormal = Math.abs(x) < Float.MIN_NORMAL;
    float root = Hardware.rsqrtApprox(subnormal ? x * 0x1p24f : x);
    return subnormal ? root * 0x1p12f : root;
  }

  static float exp(float x) {
    return exp2OfProduct(x, Coefficients.FLOAT_LOG2_E, Coefficients.FLOAT_LOG2_E_LOW);
  }

  static float exp2(float x) {
    boolean subnormal = x < Float.MIN_EXPONENT;
    float power = Hardware.exp2Approx(subnormal ? x + 24 : x);
    return subnormal ? power * 0x1p-24f : power;
  }

  /**
   * 2^(x (high + low)), as 2^k 2^r. Only k is clamped, so r takes the excess, and overflow,
   * underflow and NaN need no branch.
   */
  private static float exp2OfProduct(float x, float high, float low) {
    float rounder = FloatBits.FLOAT_ROUNDER + 127; // leaves the biased exponent in the low bits
    int zero = Float.floatToRawIntBits(rounder);
    int nearest = Float.floatToRawIntBits(Math.fma(x, high, rounder));
    int k = Math.max(zero + Float.MIN_EXPONENT, Math.min(nearest, zero + Float.MAX_EXPONENT));
    float r = Math.fma(x, low, Math.fma(x, high, rounder - Float.intBitsToFloat(k)));
    return Hardware.exp2Approx(r) * Float.intBitsToFloat(k << 23);
  }

  static float tanh(float x) {
    float a = Math.abs(x);
    float exp = Hardware.exp2Approx(a * (2 * Coefficients.FLOAT_LOG2_E));
    float far = Math.fma(Hardware.rcpApprox(exp + 1), -2, 1);
    float near = Math.fma(a * a * Coefficients.floatTanh(a * a), a, a);
    return Math.copySign(a < 0.625f ? near : far, x);
  }

  static float log(float x) {
    Binade binade = Binade.of(x);
    float log =
        Math.fma(
            binade.e(),
            (float) (Coefficients.LN_2 + Coefficients.LN_2_LOW),
            binade.logOfSignificand());
    return hasFiniteLog(x) ? log : nonFiniteLog(x);
  }

  static float log2(float x) {
    Binade binade = Binade.of(x);
    float log = Math.fma(binade.logOfSignificand(), Coefficients.FLOAT_LOG2_E, binade.e());
    return hasFiniteLog(x) ? log : nonFiniteLog(x);
  }

  static float log10(float x) {
    Binade binade = Binade.of(x);
    float low =
        Math.fma(
            binade.logOfSignificand(),
            (float) Coefficients.LOG10_E,
            binade.e() * Coefficients.FLOAT_LOG10_2_LOW);
    float log = Math.fma(binade.e(), Coefficients.FLOAT_LOG10_2, low);
    return hasFiniteLog(x) ? log : nonFiniteLog(x);
  }

  private static boolean hasFiniteLog(float x) {
    return x > 0 && x < Float.POSITIVE_INFINITY;
  }

  private static float nonFiniteLog(float x) {
    return x == 0 ? Float.NEGATIVE_INFINITY : x * Float.POSITIVE_INFINITY + Float.POSITIVE_INFINITY;
  }

  static float pow(float x, float y) {
    if (y == 2) {
      return x * x;
    }
    float magnitude = powOfMagnitude(Math.abs(x), y);
    if (Float.floatToRawIntBits(x) >= 0) {
      return magnitude;
    }
    if (!isWhole(y)) {
      return hasFiniteLog(-x) ? Float.NaN : magnitude;
    }
    return isWhole(0.5f * y) ? magnitude : -magnitude;
  }

  private static boolean isWhole(float x) {
    return (float) Math.rint(x) == x;
  }

  /** With s = f / (2 + f), log2(1 + f) = (2 / ln 2) (s + s^3 / 3 + ...), here to about 30 bits. */
  private static float powOfMagnitude(float x, float y) {
    if (!(hasFiniteLog(x) && Float.isFinite(y))) {
      return y == 0 ? 1 : Hardware.exp2Approx(y * (x - 1) * Float.POSITIVE_INFINITY);
    }
    Binade binade = Binade.of(x);
    float f = binade.f();
    float reciprocal = Hardware.rcpApprox(2 + f);
    float s = f * reciprocal;
    float sLow = Math.fma(-s, f, Math.fma(s, -2, f)) * reciprocal;
    float square = s * s;
    float slope = 2 * Coefficients.FLOAT_LOG2_E;
    float head = Math.fma(s, slope, binade.e());
    float tail = Math.fma(s, slope, binade.e() - head);
    tail = Math.fma(s, 2 * Coefficients.FLOAT_LOG2_E_LOW, tail);
    tail = Math.fma(sLow, Math.fma(square, slope, slope), tail);
    tail = Math.fma(s * square, Coefficients.floatPreciseLog2(square), tail);
    float log = head + tail;
    return exp2OfProduct(y, log, (head - log) + tail);
  }

  static float sin(float x) {
    FloatAngle angle = FloatAngle.of(Math.abs(x));
    return FloatBits.flipSign(sin(angle.quadrant(), angle.rest()), Float.floatToRawIntBits(x));
  }

  static float cos(float x) {
    FloatAngle angle = FloatAngle.of(Math.abs(x));
    return sin(angle.quadrant() + 1, angle.rest());
  }

  private static float sin(int quadrant, float r) {
    float square = r * r;
    float sin = Math.fma(square * Coefficients.floatSin(square), r, r);
    float cos = Math.fma(square, Coefficients.floatCos(square), 1);
    return FloatBits.flipSign((quadrant & 1) == 0 ? sin : cos, quadrant << 30);
  }

  static float tan(float x) {
    FloatAngle angle = FloatAngle.of(Math.abs(x));
    float r = angle.rest();
    float tan = Math.fma(r * r * Coefficients.floatTan(r * r), r, r);
    return FloatBits.flipSign(
        (angle.quadrant() & 1) == 0 ? tan : Hardware.rcpApprox(-tan), Float.floatToRawIntBits(x));
  }

  static float asin(float x) {
    float arc = smallArc(Math.abs(x));
    return Math.copySign(Math.abs(x) > 0.5f ? Math.fma(arc, -2, HALF_PI) : arc, x);
  }

  static float acos(float x) {
    float arc = Math.copySign(smallArc(Math.abs(x)), x);
    return Math.abs(x) > 0.5f ? Math.fma(arc, 2, x < 0 ? 2 * HALF_PI : 0) : HALF_PI - arc;
  }

  /** asin(x) up to x = 1/2, and acos(x) / 2 above. */
  private static float smallArc(float x) {
    float square = x > 0.5f ? Math.fma(x, -0.5f, 0.5f) : x * x;
    float sine = x > 0.5f ? (float) Math.sqrt(square) : x;
    return Math.fma(square * Coefficients.floatAsin(square), sine, sine);
  }

  static float atan(float x) {
    float a = Math.abs(x);
    return Math.copySign(direction(a > 1 ? Hardware.rcpApprox(a) : a, a > 1), x);
  }

  static float atan2(float y, float x) {
    float rise = Math.abs(y);
    float run = Math.abs(x);
    boolean steep = rise > run;
    float ratio = (steep ? run : rise) / (steep ? rise : run);
    float angle = direction(rise != run ? ratio : rise == 0 ? 0 : 1, steep);
    return Math.copySign(Float.floatToRawIntBits(x) < 0 ? 2 * HALF_PI - angle : angle, y);
  }

  /** The angle whose tangent, or cotangent if it is steep, is this ratio of at most 1. */
  private static float direction(float ratio, boolean steep) {
    float square = ratio * ratio;
    float arc = Math.fma(square * Coefficients.floatAtan(square), ratio, ratio);
    return steep ? HALF_PI - arc : arc;
  }

  /** x = 2^e (1 + f), where 1 + f is within a factor of sqrt(2) of 1. */
  private record Binade(float e, float f) {
    static Binade of(float x) {
      boolean subnormal = x < Float.MIN_NORMAL;
      int bits = Float.floatToRawIntBits(subnormal ? x * 0x1p24f : x);
      int exponentField = (bits - BITS_OF_SQRT_HALF) & 0xFF800000;
      return new Binade(
          Math.fma((float) exponentField, 0x1p-23f, subnormal ? -24f : 0f),
          Float.intBitsToFloat(bits - exponentField) - 1);
    }

    float logOfSignificand() {
      return Math.fma(f * Coefficients.floatLog(f), f, f);
    }
  }

  /** An {@link Angle} in float. */
  private record FloatAngle(int quadrant, float rest) {
    static FloatAngle of(float x) {
      if (x >= 0x1p17f) {
        Angle angle = Angle.byFractionOfTurn(Hardware.rare(x));
        return new FloatAngle(angle.quadrant(), (float) angle.rest().rounded());
      }
      float shifted = Math.fma(x, (float) (2 / Math.PI), FloatBits.FLOAT_ROUNDER);
      float minusK = FloatBits.FLOAT_ROUNDER - shifted;
      float rest = Math.fma(minusK, HALF_PI, x);
      rest = Math.fma(minusK, Coefficients.FLOAT_HALF_PI_LOW, rest);
      rest = Math.fma(minusK, Coefficients.FLOAT_HALF_PI_LOWEST, rest);
      return new FloatAngle(Float.floatToRawIntBits(shifted), rest);
    }
  }
}
