package dev.jptx.frontend.library;

import static dev.jptx.frontend.library.Series.DIGITS;
import static dev.jptx.frontend.library.Series.HALF_PI;
import static dev.jptx.frontend.library.Series.LN_10;
import static dev.jptx.frontend.library.Series.LN_2;
import static dev.jptx.frontend.library.Series.TWO;
import static dev.jptx.frontend.library.Series.divide;
import static java.math.BigDecimal.ONE;

import dev.jptx.frontend.library.Fit.Shape;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Derives every constant of the library, and prints them as the source of {@link Coefficients}. */
final class Derivation {
  private static final int DOUBLE = 53;
  private static final int FLOAT = 24;

  /** A double whose low word is zero fits inside a GPU instruction; others must be loaded. */
  private static final int IMMEDIATE = 21;

  private static final UnaryOperator<BigDecimal> X = UnaryOperator.identity();

  private final StringBuilder source = new StringBuilder();

  private Derivation() {}

  public static void main(String[] args) {
    System.out.print(source());
  }

  static String source() {
    Derivation derivation = new Derivation();
    derivation.print(
        """
        package dev.jptx.frontend.library;

        /**
         * Constants and polynomials, as printed by {@code Derivation} in the test tree. A constant that
         * ends in {@code _LOW} or {@code _LOWEST} is what rounding has left of the one before it.
         */
        public final class Coefficients {
        """);
    derivation.constants();
    derivation.print("\n  private Coefficients() {}\n");
    derivation.doublePolynomials();
    derivation.floatPolynomials();
    derivation.turnsPerRadian();
    return derivation.source + "}\n";
  }

  private void constants() {
    constant("ROUGH_LOG2_E", ONE.divide(LN_2, DIGITS), IMMEDIATE);
    constant("LN_2", LN_2, IMMEDIATE, DOUBLE);
    constant("LOG10_E", ONE.divide(LN_10, DIGITS), DOUBLE, DOUBLE);
    constant("TWELFTH", divide(ONE, 12), DOUBLE, DOUBLE);
    constant("HALF_PI", HALF_PI, DOUBLE, DOUBLE, DOUBLE);
    constant("FLOAT_LOG2_E", ONE.divide(LN_2, DIGITS), FLOAT, FLOAT);
    constant("FLOAT_LOG10_2", LN_2.divide(LN_10, DIGITS), FLOAT, FLOAT);
    constant("FLOAT_HALF_PI", HALF_PI, FLOAT, FLOAT, FLOAT);
  }

  private void doublePolynomials() {
    UnaryOperator<BigDecimal> expm1 = x -> Series.exp(x).subtract(ONE);
    UnaryOperator<BigDecimal> log = x -> Series.atanh(divide(x, 2)).multiply(TWO);
    UnaryOperator<BigDecimal> sinHead = x -> x.add(x.pow(3).multiply(new BigDecimal(-1.0 / 6)));
    doubles("exp", "e^x = 1 + x", new Shape(Series::exp, ONE::add, 2, 1, -0.347, 0.347), 10, 3);
    doubles(
        "expm1",
        "e^x - 1 = x + x^2 / 2",
        new Shape(expm1, x -> x.add(divide(x.pow(2), 2)), 3, 1, -0.347, 0.347),
        10,
        3);
    doubles("log", "2 atanh(x / 2) = x", new Shape(log, X, 3, 2, 0, 0.3432), 7, 3);
    doubles(
        "preciseLog",
        "2 atanh(x / 2) = x + x^3 / 12",
        new Shape(log, x -> x.add(divide(x.pow(3), 12)), 5, 2, 0, 0.3432),
        8,
        3);
    doubles("sin", "sin(x) = x - x^3 / 6", new Shape(Series::sin, sinHead, 5, 2, 0, 0.7854), 6, 2);
    doubles(
        "cos",
        "cos(x) = 1 - x^2 / 2",
        new Shape(Series::cos, x -> ONE.subtract(divide(x.pow(2), 2)), 4, 2, 0, 0.7854),
        6,
        2);
    doubles("asin", "asin(x) = x", new Shape(Series::asin, X, 3, 2, 0, 0.5), 13, 7);
    doubles("atan", "atan(x) = x", new Shape(Series::atan, X, 3, 2, 0, 0.4143), 11, 5);
  }

  private void floatPolynomials() {
    UnaryOperator<BigDecimal> log2 = x -> Series.atanh(x).multiply(TWO).divide(LN_2, DIGITS);
    floats(
        "floatLog",
        "ln(1 + x) = x",
        new Shape(x -> Series.log(ONE.add(x)), X, 2, 1, -0.293, 0.4143),
        9);
    floats(
        "floatPreciseLog2",
        "2 atanh(x) / ln 2 = 2x / ln 2",
        new Shape(log2, x -> x.multiply(TWO).divide(LN_2, DIGITS), 3, 2, 0, 0.1716),
        4);
    floats("floatTanh", "tanh(x) = x", new Shape(Series::tanh, X, 3, 2, 0, 0.625), 5);
    floats("floatSin", "sin(x) = x", new Shape(Series::sin, X, 3, 2, 0, 0.792), 3);
    floats("floatCos", "cos(x) = 1", new Shape(Series::cos, x -> ONE, 2, 2, 0, 0.792), 4);
    floats("floatTan", "tan(x) = x", new Shape(Series::tan, X, 3, 2, 0, 0.792), 6);
    floats("floatAsin", "asin(x) = x", new Shape(Series::asin, X, 3, 2, 0, 0.5), 5);
    floats("floatAtan", "atan(x) = x", new Shape(Series::atan, X, 3, 2, 0, 1), 8);
  }

  private void turnsPerRadian() {
    print("\n  /** The bits of 1 / 2pi after the point, 64 at a time. */\n");
    print("  public static long turnsPerRadian(int index) {\n    return switch (index) {\n");
    BigDecimal turns = ONE.divide(Series.PI.multiply(TWO), Series.MANY_DIGITS);
    for (int index = 0; index * 64 <= Double.MAX_EXPONENT - 52 + 192; index++) {
      turns = turns.multiply(TWO.pow(64));
      print("      case %d -> 0x%016XL;\n".formatted(index, turns.toBigInteger().longValue()));
    }
    print("      default -> 0;\n    };\n  }\n");
  }

  private void constant(String name, BigDecimal value, int... bitsOfParts) {
    BigDecimal rest = value;
    for (int part = 0; part < bitsOfParts.length; part++) {
      int bits = bitsOfParts[part];
      double rounded = Fit.roundToBits(rest, bits);
      String suffix = List.of("", "_LOW", "_LOWEST").get(part);
      print(
          "  static final %s %s = %s;\n"
              .formatted(type(bits), name + suffix, literal(rounded, bits)));
      rest = rest.subtract(new BigDecimal(rounded));
    }
  }

  /** The highest terms matter so little that they can be immediates. */
  private void doubles(String name, String formula, Shape shape, int terms, int immediates) {
    polynomial(name, formula, shape, terms, immediates, DOUBLE);
  }

  private void floats(String name, String formula, Shape shape, int terms) {
    polynomial(name, formula, shape, terms, 0, FLOAT);
  }

  private void polynomial(
      String name, String formula, Shape shape, int terms, int immediates, int bits) {
    Fit fit = new Fit(shape, terms);
    for (int term = terms - immediates; term < terms; term++) {
      fit.round(term, IMMEDIATE);
    }
    for (int term = 0; term < terms - immediates; term++) {
      fit.round(term, bits);
    }
    String variable = shape.step() == 2 ? "square" : "x";
    print(
        String.format(
            Locale.ROOT,
            "\n  /** %s + x^%d P(%s), within 2^%.1f up to %s. */\n",
            formula,
            shape.power(),
            shape.step() == 2 ? "x^2" : "x",
            fit.log2OfError(),
            shape.to()));
    print("  static %s %s(%s %s) {\n".formatted(type(bits), name, type(bits), variable));
    print("    %s p = %s;\n".formatted(type(bits), literal(fit.coefficient(terms - 1), bits)));
    for (int term = terms - 2; term >= 0; term--) {
      String step = "Math.fma(p, %s, %s)".formatted(variable, literal(fit.coefficient(term), bits));
      print((term == 0 ? "    return " : "    p = ") + step + ";\n");
    }
    print("  }\n");
  }

  private static String type(int bits) {
    return bits == FLOAT ? "float" : "double";
  }

  private static String literal(double value, int bits) {
    return Double.toHexString(value) + (bits == FLOAT ? "f" : "");
  }

  private void print(String text) {
    source.append(text);
  }
}
