package dev.jptx.benchmarks.libraries;

import dev.jptx.benchmarks.measure.Inputs;

/** The shape of C = A B, where A is {@code m} by {@code k}, and B is {@code k} by {@code n}. */
record ProductShape(int m, int n, int k) {
  float[] randomA() {
    return wholeNumbers(m * k, 1);
  }

  float[] randomB() {
    return wholeNumbers(k * n, 2);
  }

  /** They are small, so a product is exact in every format and in any order of its sums. */
  private static float[] wholeNumbers(int length, long seed) {
    float[] values = Inputs.fractions(length, seed);
    for (int i = 0; i < length; i++) {
      values[i] = (float) Math.floor(31 * values[i]) - 15;
    }
    return values;
  }

  /** The product in plain Java. */
  float[] multiply(float[] a, float[] b) {
    float[] c = new float[m * n];
    for (int row = 0; row < m; row++) {
      for (int i = 0; i < k; i++) {
        for (int column = 0; column < n; column++) {
          c[row * n + column] += a[row * k + i] * b[i * n + column];
        }
      }
    }
    return c;
  }

  @Override
  public String toString() {
    return "%s x %s times %s x %s".formatted(m, k, k, n);
  }
}
