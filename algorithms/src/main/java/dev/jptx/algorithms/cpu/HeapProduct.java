package dev.jptx.algorithms.cpu;

import java.util.Arrays;

/** The product of matrices of floats, each element summed by {@code fma} in the order of k. */
final class HeapProduct {
  /** So many columns of a row's sums, and so many rows of B, stay in the cache together. */
  private static final int PANEL_COLUMNS = 512;

  private static final int PANEL_ROWS = 128;
  private static final int LEAST_PRODUCTS_TO_SHARE = 1 << 18;

  /** The kernel pads k to a multiple of this with zeros, which make a sum of -0.0 into 0.0. */
  private static final int KERNEL_DEPTH = 8;

  private HeapProduct() {}

  /** A's rows may be longer than B has rows, and are then filled up with zeros. */
  static void multiply(int m, int k, HeapNumbers a, HeapNumbers b, HeapNumbers c) {
    int n = c.length / m;
    int aStride = a.length / m;
    long tasks = (long) c.length * k / LEAST_PRODUCTS_TO_SHARE;
    int cores = Runtime.getRuntime().availableProcessors();
    new Chunks(m, (int) Math.max(1, Math.min(tasks, Math.min(m, 2L * cores))))
        .forEach(
            (chunk, from, to) -> {
              Arrays.fill((float[]) c.array, c.offset + from * n, c.offset + to * n, 0f);
              // Rows of their own start at index 0, which lets the JIT vectorize.
              int width = Math.min(n, PANEL_COLUMNS);
              float[][] panel = new float[Math.min(k, PANEL_ROWS)][width];
              float[] sums = new float[width];
              float[] zeros = new float[width];
              for (int left = 0; left < n; left += Math.min(width, n - left)) {
                int columns = Math.min(width, n - left);
                for (int top = 0; top < k; top += Math.min(panel.length, k - top)) {
                  int depth = Math.min(panel.length, k - top);
                  for (int i = 0; i < depth; i++) {
                    System.arraycopy(
                        b.array, b.offset + (top + i) * n + left, panel[i], 0, columns);
                  }
                  for (int row = from; row < to; row++) {
                    System.arraycopy(c.array, c.offset + row * n + left, sums, 0, columns);
                    for (int i = 0; i < depth; i++) {
                      addProducts((float) a.real(row * aStride + top + i), panel[i], sums, columns);
                    }
                    if (top + depth == k && k % KERNEL_DEPTH != 0) {
                      addProducts(0, zeros, sums, columns);
                    }
                    System.arraycopy(sums, 0, c.array, c.offset + row * n + left, columns);
                  }
                }
              }
            });
  }

  private static void addProducts(float factor, float[] row, float[] sums, int columns) {
    for (int j = 0; j < columns; j++) {
      sums[j] = Math.fma(factor, row[j], sums[j]);
    }
  }
}
