package dev.jptx.processor.warmup;

import dev.jptx.Gpu;

/**
 * What {@link WarmUp} compiles: a loop, arrays and a JDK call. It is read as bytes, never loaded.
 * It walks no row or column of a matrix, since most builds never need the passes for those.
 */
final class SampleKernel {
  private SampleKernel() {}

  static void run(int n, float[] x, float[] y) {
    int i = Gpu.globalIdX();
    if (i < y.length) {
      float sum = 0;
      for (int k = 0; k < n; k++) {
        sum += x[i + k];
      }
      y[i] += Math.max(sum, (float) (i % 3));
    }
  }
}
