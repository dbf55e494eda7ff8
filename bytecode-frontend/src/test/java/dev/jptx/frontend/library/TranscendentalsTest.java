package dev.jptx.frontend.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The transcendental substitutes meet the specification of {@link Math} on the worst hardware. */
class TranscendentalsTest {
  @SuppressWarnings("ImmutableEnumChecker")
  enum Function {
    EXP(1, StrictMath::exp, Reference::exp),
    EXPM1(1, StrictMath::expm1, Reference::expm1),
    LOG(1, StrictMath::log, Reference::log),
    LOG10(1, StrictMath::log10, Reference::log10),
    LOG1P(1, StrictMath::log1p, Reference::log1p),
    POW(1, 2, StrictMath::pow, Reference::pow),
    SIN(1, StrictMath::sin, Reference::sin),
    COS(1, StrictMath::cos, Reference::cos),
    TAN(1, StrictMath::tan, Reference::tan),
    ASIN(1, StrictMath::asin, Reference::asin),
    ACOS(1, StrictMath::acos, Reference::acos),
    ATAN(1, StrictMath::atan, Reference::atan),
    ATAN2(2, 2, StrictMath::atan2, Reference::atan2),
    SINH(2.5, StrictMath::sinh, Reference::sinh),
    COSH(2.5, StrictMath::cosh, Reference::cosh),
    TANH(2.5, StrictMath::tanh, Reference::tanh),
    CBRT(1, StrictMath::cbrt, Reference::cbrt),
    HYPOT(1, 2, StrictMath::hypot, Reference::hypot);

    final double allowedUlps;
    final int arity;
    final DoubleBinaryOperator jdk;
    final BiFunction<Double, Double, Reference> reference;
    final DoubleBinaryOperator substitute;

    Function(double allowedUlps, DoubleUnaryOperator jdk, DoubleFunction<Reference> reference) {
      this(allowedUlps, 1, (x, y) -> jdk.applyAsDouble(x), (x, y) -> reference.apply(x));
    }

    Function(
        double allowedUlps,
        int arity,
        DoubleBinaryOperator jdk,
        BiFunction<Double, Double, Reference> reference) {
      this.allowedUlps = allowedUlps;
      this.arity = arity;
      this.jdk = jdk;
      this.reference = reference;
      this.substitute = WorstHardware.run(MathSubstitute.class, method(), double.class, arity);
    }

    String method() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** A special case, which has a zero or no finite number in it, must be the JDK's exactly. */
    double error(double x, double y) {
      double actual = substitute.applyAsDouble(x, y);
      double expected = jdk.applyAsDouble(x, y);
      if (isOrdinary(expected) && isOrdinary(x) && (arity == 1 || isOrdinary(y))) {
        return reference.apply(x, y).ulpsFrom(actual);
      }
      boolean underflows = isOrdinary(x) && Math.abs(actual) == Double.MIN_VALUE && expected == 0;
      return Double.compare(actual, expected) == 0
          ? 0
          : underflows ? reference.apply(x, y).ulpsFrom(actual) : Double.NaN;
    }

    double second(Arguments random, double x) {
      return this == POW ? random.nextExponent(x, 750) : random.nextBeside(x);
    }
  }

  /** Of all doubles, the one closest to a multiple of pi / 2. */
  private static final double HARDEST_ANGLE = Math.scalb(6381956970095103.0, 797);

  static boolean covers(String method) {
    return Stream.of(Function.values()).anyMatch(function -> function.method().equals(method));
  }

  private static boolean isOrdinary(double x) {
    return x != 0 && Double.isFinite(x);
  }

  /** Where one reduction or formula hands over to another. */
  private static DoubleStream seams() {
    DoubleStream regular =
        IntStream.rangeClosed(1, 120)
            .mapToObj(
                k ->
                    DoubleStream.of(
                        (k - 0.5) / Coefficients.ROUGH_LOG2_E,
                        k * Math.PI / 4,
                        Math.scalb(0x1.6a09ep0, k - 60),
                        Math.scalb(0x1.6a09ep0, k - 60) - 1,
                        Math.scalb(1.0, k - 60)))
            .flatMapToDouble(values -> values);
    return DoubleStream.concat(
            regular, DoubleStream.of(0x1.a828p-2, 1 / 0x1.a828p-2, 20, 40, 708, HARDEST_ANGLE))
        .flatMap(x -> DoubleStream.of(x, -x));
  }

  @ParameterizedTest
  @EnumSource
  void staysWithinTheSpecifiedError(Function function) {
    WorstError worst = new WorstError();
    for (double x : Arguments.edgeDoubles()) {
      for (double y : function.arity == 2 ? Arguments.edgeDoubles() : new double[1]) {
        worst.see(function.error(x, y), x, y);
      }
    }
    Arguments random = new Arguments();
    DoubleStream.concat(seams(), DoubleStream.generate(random::nextDouble).limit(Arguments.SAMPLES))
        .forEach(
            x -> {
              double y = function.second(random, x);
              worst.see(function.error(x, y), x, y);
            });
    worst.assertBelow(function.allowedUlps, "Math." + function.method());
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"SINH", "COSH", "TANH", "CBRT"})
  void isSemiMonotonic(Function function) {
    Arguments random = new Arguments();
    DoubleStream.concat(
            seams(), DoubleStream.generate(random::nextDouble).limit(Arguments.SAMPLES / 4))
        .filter(x -> Math.abs(x) < 0x1p40 || function.arity == 2)
        .forEach(
            x -> {
              double y = function.second(random, x);
              assertFollows(
                  x,
                  t -> function.substitute.applyAsDouble(t, y),
                  t -> function.reference.apply(t, y),
                  function + " with " + y);
              if (function.arity == 2) {
                assertFollows(
                    y,
                    t -> function.substitute.applyAsDouble(x, t),
                    t -> function.reference.apply(x, t),
                    function + " of " + x);
              }
            });
  }

  /** Wherever the results turn round in a run of neighbours, the true function does too. */
  private static void assertFollows(
      double middle, DoubleUnaryOperator actual, DoubleFunction<Reference> exact, String name) {
    double x = middle - 16 * Math.ulp(middle);
    double lastChangeAt = x;
    double lastChange = 0;
    for (int i = 0;
        i < 48 && isOrdinary(x) && isOrdinary(actual.applyAsDouble(x));
        i++, x = Math.nextUp(x)) {
      double change = Math.signum(actual.applyAsDouble(Math.nextUp(x)) - actual.applyAsDouble(x));
      if (change * lastChange < 0) {
        assertThat(change).as("%s at %a", name, x).isEqualTo(trueChange(exact, x));
        assertThat(lastChange)
            .as("%s at %a", name, lastChangeAt)
            .isEqualTo(trueChange(exact, lastChangeAt));
      }
      if (change != 0) {
        lastChange = change;
        lastChangeAt = x;
      }
    }
  }

  private static double trueChange(DoubleFunction<Reference> exact, double x) {
    return exact.apply(x).signOfChangeTo(exact.apply(Math.nextUp(x)));
  }

  @Test
  void exactCasesAreExact() {
    for (int n = 0; n <= 22; n++) {
      assertThat(Function.LOG10.substitute.applyAsDouble(Double.parseDouble("1e" + n), 0))
          .isEqualTo(n);
    }
    for (int n = -1074; n <= 1023; n++) {
      assertThat(Function.POW.substitute.applyAsDouble(2, n)).isEqualTo(Math.scalb(1.0, n));
    }
    for (int base = -3000; base <= 3000; base++) {
      assertThat(Function.CBRT.substitute.applyAsDouble((double) base * base * base, 0))
          .isEqualTo(base);
      assertThat(Function.HYPOT.substitute.applyAsDouble(3 * base, 4 * base))
          .isEqualTo(Math.abs(5 * base));
      BigInteger power = BigInteger.ONE;
      for (int n = 0; n < 1024 && power.bitLength() - power.getLowestSetBit() <= 53; n++) {
        assertThat(Function.POW.substitute.applyAsDouble(base, n))
            .as("%d^%d", base, n)
            .isEqualTo(power.doubleValue());
        power = power.multiply(BigInteger.valueOf(base));
      }
    }
    Arguments random = new Arguments();
    for (int i = 0; i < Arguments.SAMPLES; i++) {
      double x = random.nextDouble();
      assertThat((Object) Function.POW.substitute.applyAsDouble(x, 1)).isEqualTo(x);
    }
  }

  @Test
  void coefficientsAreTheDerivedOnes() throws IOException {
    Path source =
        Path.of("src/main/java", Coefficients.class.getName().replace('.', '/') + ".java");
    assertThat(Files.readString(source)).isEqualToNormalizingNewlines(Derivation.source());
  }
}
