package dev.jptx.frontend.library;

import static dev.jptx.frontend.library.Series.DIGITS;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Fits {@code f(x) = head(x) + x^power P(x^step)} by least squares of the relative error at
 * Chebyshev nodes, which comes close to the minimax polynomial. The coefficients are rounded one at
 * a time, and those still free are fitted again to absorb the rounding.
 */
final class Fit {
  private static final int NODES = 64;

  /** Per node: each term of P, and last what they should add up to; all relative to f. */
  private final BigDecimal[][] rows;

  private final double[] coefficients;
  private final List<Integer> free = new ArrayList<>();

  record Shape(
      UnaryOperator<BigDecimal> f,
      UnaryOperator<BigDecimal> head,
      int power,
      int step,
      double from,
      double to) {}

  Fit(Shape shape, int terms) {
    coefficients = new double[terms];
    rows = new BigDecimal[NODES][terms + 1];
    for (int node = 0; node < NODES; node++) {
      double share = (1 + StrictMath.cos(Math.PI * (node + 0.5) / NODES)) / 2;
      double position = shape.step() == 2 ? Math.sqrt(share) : share;
      BigDecimal x =
          BigDecimal.valueOf(
              (long) (1e12 * (shape.from() + (shape.to() - shape.from()) * position)), 12);
      BigDecimal f = shape.f().apply(x);
      for (int term = 0; term < terms; term++) {
        rows[node][term] = x.pow(shape.power() + shape.step() * term).divide(f, DIGITS);
      }
      rows[node][terms] = f.subtract(shape.head().apply(x)).divide(f, DIGITS);
    }
    for (int term = 0; term < terms; term++) {
      free.add(term);
    }
  }

  /** Fixes one coefficient at its best value of so many bits. */
  void round(int term, int bits) {
    free.remove(Integer.valueOf(term));
    free.add(term);
    coefficients[term] = roundToBits(solveForLastFree(), bits);
    free.remove(free.size() - 1);
    for (BigDecimal[] row : rows) {
      BigDecimal fixed = row[term].multiply(new BigDecimal(coefficients[term]));
      row[coefficients.length] = row[coefficients.length].subtract(fixed, DIGITS);
    }
  }

  double coefficient(int term) {
    return coefficients[term];
  }

  /** The binary logarithm of the largest relative error, once all coefficients are fixed. */
  double log2OfError() {
    double error = 0;
    for (BigDecimal[] row : rows) {
      error = Math.max(error, Math.abs(row[coefficients.length].doubleValue()));
    }
    return StrictMath.log(error) / StrictMath.log(2);
  }

  static double roundToBits(BigDecimal exact, int bits) {
    double x = exact.doubleValue();
    int shift = bits - 1 - Math.getExponent(x);
    return Math.scalb(Math.rint(Math.scalb(x, shift)), -shift);
  }

  /** Gaussian elimination on the normal equations; the last unknown needs no back substitution. */
  private BigDecimal solveForLastFree() {
    int n = free.size();
    BigDecimal[][] system = new BigDecimal[n][n + 1];
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= n; j++) {
        system[i][j] = dot(free.get(i), j < n ? free.get(j) : coefficients.length);
      }
      for (int pivot = 0; pivot < i; pivot++) {
        BigDecimal factor = system[i][pivot].divide(system[pivot][pivot], DIGITS);
        for (int j = pivot; j <= n; j++) {
          system[i][j] = system[i][j].subtract(factor.multiply(system[pivot][j]), DIGITS);
        }
      }
    }
    return system[n - 1][n].divide(system[n - 1][n - 1], DIGITS);
  }

  private BigDecimal dot(int column, int other) {
    BigDecimal sum = BigDecimal.ZERO;
    for (BigDecimal[] row : rows) {
      sum = sum.add(row[column].multiply(row[other]));
    }
    return sum.round(DIGITS);
  }
}
