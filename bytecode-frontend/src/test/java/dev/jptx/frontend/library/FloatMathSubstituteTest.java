package dev.jptx.frontend.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The float functions keep the bounds that {@code FloatMath} states, on the worst hardware. */
class FloatMathSubstituteTest {
  @SuppressWarnings("ImmutableEnumChecker")
  enum Function {
    RSQRT(2.5, x -> 1 / Math.sqrt(x)),
    EXP(5, Math::exp),
    EXP2(5, x -> Math.pow(2, x)),
    TANH(3.5, Math::tanh),
    LOG(1, Math::log),
    LOG2(2, x -> Math.log(x) / Math.log(2)),
    LOG10(2.5, Math::log10),
    POW(8, 2, Math::pow),
    SIN(2, Math::sin),
    COS(2, Math::cos),
    TAN(5, Math::tan),
    ASIN(3, Math::asin),
    ACOS(2, Math::acos),
    ATAN(3, Math::atan),
    ATAN2(3, 2, Math::atan2);

    final double statedUlps;
    final int arity;
    final DoubleBinaryOperator exact;
    final DoubleBinaryOperator substitute;

    Function(double statedUlps, DoubleUnaryOperator exact) {
      this(statedUlps, 1, (x, y) -> exact.applyAsDouble(x));
    }

    Function(double statedUlps, int arity, DoubleBinaryOperator exact) {
      this.statedUlps = statedUlps;
      this.arity = arity;
      this.exact = exact;
      this.substitute = WorstHardware.run(FloatMathSubstitute.class, method(), float.class, arity);
    }

    String method() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** Special cases must be exact. Infinity counts as the number after the largest float. */
    double error(float x, float y) {
      double actual = substitute.applyAsDouble(x, y);
      double expected = exact.applyAsDouble(x, y);
      if (Double.compare(actual, (float) expected) == 0 && !Double.isFinite(actual)) {
        return 0;
      }
      if (isSpecial(expected) || isSpecial(x) || (arity == 2 && isSpecial(y))) {
        return Double.compare(actual, (float) expected) == 0 ? 0 : Double.NaN;
      }
      if (Math.copySign(1, actual) != Math.copySign(1, expected)) {
        return Double.NaN;
      }
      int exponent =
          Math.max(Float.MIN_EXPONENT, Math.min(Math.getExponent(expected), Float.MAX_EXPONENT));
      return Math.scalb(
          Math.abs(Math.min(Math.abs(actual), 0x1p128) - Math.abs(expected)), 23 - exponent);
    }

    private static boolean isSpecial(double x) {
      return x == 0 || !Double.isFinite(x);
    }
  }

  @Test
  void log2OfAPowerOfTwoIsExact() {
    for (int n = -149; n <= 127; n++) {
      assertThat(Function.LOG2.substitute.applyAsDouble(Math.scalb(1.0, n), 0)).isEqualTo(n);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SIN", "COS", "TAN"})
  void staysAccurateNextToEveryQuarterTurn(Function function) {
    WorstError worst = new WorstError();
    for (int k = 1; k < 100_000; k++) {
      float x = (float) (k * Math.PI / 2);
      worst.see(function.error(x, 0), x, 0);
    }
    worst.assertBelow(function.statedUlps, "FloatMath." + function.method() + " at quarter turns");
  }

  @ParameterizedTest
  @EnumSource
  void staysWithinTheStatedError(Function function) {
    WorstError worst = new WorstError();
    for (double x : Arguments.edgeDoubles()) {
      for (double y : Arguments.edgeDoubles()) {
        worst.see(function.error((float) x, (float) y), x, y);
      }
    }
    Arguments random = new Arguments();
    long stride = Math.max(1, (1L << 32) / (20L * Arguments.SAMPLES)) | 1;
    for (long bits = 0; bits < 1L << 32; bits += stride) {
      float x = Float.intBitsToFloat((int) bits);
      float y = 0;
      if (function.arity == 2) {
        x = (float) random.nextDouble();
        y = (float) (function == Function.POW ? random.nextExponent(x, 105) : random.nextBeside(x));
      }
      worst.see(function.error(x, y), x, y);
    }
    worst.assertBelow(function.statedUlps, "FloatMath." + function.method());
  }
}
