package dev.jptx.benchmarks.suites;

import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.globalIdY;

import dev.jptx.Kernel;

/**
 * The kernels of {@code polybench.cu} as a Java developer would write them: default settings, no
 * {@code fma}, and sums that go straight into the result.
 */
final class PolyBench {
  private PolyBench() {}

  @Kernel
  static void convolution2d(int n, float[] in, float[] out) {
    int j = globalIdX();
    int i = globalIdY();
    if (i > 0 && i < n - 1 && j > 0 && j < n - 1) {
      out[i * n + j] =
          0.2f * in[(i - 1) * n + j - 1]
              + 0.5f * in[(i - 1) * n + j]
              - 0.8f * in[(i - 1) * n + j + 1]
              - 0.3f * in[i * n + j - 1]
              + 0.6f * in[i * n + j]
              - 0.9f * in[i * n + j + 1]
              + 0.4f * in[(i + 1) * n + j - 1]
              + 0.7f * in[(i + 1) * n + j]
              + 0.1f * in[(i + 1) * n + j + 1];
    }
  }

  /** One plane, i. As in the suite, two corners are taken three times. */
  @Kernel
  static void convolution3d(int n, int i, float[] in, float[] out) {
    int k = globalIdX();
    int j = globalIdY();
    if (i > 0 && i < n - 1 && j > 0 && j < n - 1 && k > 0 && k < n - 1) {
      int at = i * n * n + j * n + k;
      int below = at - n * n;
      int above = at + n * n;
      out[at] =
          2 * in[below - n - 1]
              + 4 * in[above - n - 1]
              + 5 * in[below - n - 1]
              + 7 * in[above - n - 1]
              - 8 * in[below - n - 1]
              + 10 * in[above - n - 1]
              - 3 * in[at - n]
              + 6 * in[at]
              - 9 * in[at + n]
              + 2 * in[below - n + 1]
              + 4 * in[above - n + 1]
              + 5 * in[below + 1]
              + 7 * in[above + 1]
              - 8 * in[below + n + 1]
              + 10 * in[above + n + 1];
    }
  }

  /** Each step of 2mm and 3mm. */
  @Kernel
  static void addProduct(int n, float[] a, float[] b, float[] c) {
    int j = globalIdX();
    int i = globalIdY();
    if (i < n && j < n) {
      for (int k = 0; k < n; k++) {
        c[i * n + j] += a[i * n + k] * b[k * n + j];
      }
    }
  }

  @Kernel
  static void gemm(int n, float alpha, float beta, float[] a, float[] b, float[] c) {
    int j = globalIdX();
    int i = globalIdY();
    if (i < n && j < n) {
      c[i * n + j] *= beta;
      for (int k = 0; k < n; k++) {
        c[i * n + j] += alpha * a[i * n + k] * b[k * n + j];
      }
    }
  }

  @Kernel
  static void syrk(int n, float alpha, float beta, float[] a, float[] c) {
    int j = globalIdX();
    int i = globalIdY();
    if (i < n && j < n) {
      c[i * n + j] *= beta;
      for (int k = 0; k < n; k++) {
        c[i * n + j] += alpha * a[i * n + k] * a[j * n + k];
      }
    }
  }

  @Kernel
  static void syr2k(int n, float alpha, float beta, float[] a, float[] b, float[] c) {
    int j = globalIdX();
    int i = globalIdY();
    if (i < n && j < n) {
      c[i * n + j] *= beta;
      for (int k = 0; k < n; k++) {
        c[i * n + j] += alpha * a[i * n + k] * b[j * n + k] + alpha * b[i * n + k] * a[j * n + k];
      }
    }
  }

  /** y += A x, for atax and mvt. */
  @Kernel
  static void addRows(int n, float[] a, float[] x, float[] y) {
    int i = globalIdX();
    if (i < n) {
      for (int j = 0; j < n; j++) {
        y[i] += a[i * n + j] * x[j];
      }
    }
  }

  /** The same with the transpose of A. */
  @Kernel
  static void addColumns(int n, float[] a, float[] x, float[] y) {
    int j = globalIdX();
    if (j < n) {
      for (int i = 0; i < n; i++) {
        y[j] += a[i * n + j] * x[i];
      }
    }
  }

  @Kernel
  static void bicgColumns(int n, float[] a, float[] r, float[] s) {
    int j = globalIdX();
    if (j < n) {
      s[j] = 0;
      for (int i = 0; i < n; i++) {
        s[j] += a[i * n + j] * r[i];
      }
    }
  }

  @Kernel
  static void bicgRows(int n, float[] a, float[] p, float[] q) {
    int i = globalIdX();
    if (i < n) {
      q[i] = 0;
      for (int j = 0; j < n; j++) {
        q[i] += a[i * n + j] * p[j];
      }
    }
  }

  @Kernel
  static void gesummv(
      int n, float alpha, float beta, float[] a, float[] b, float[] x, float[] tmp, float[] y) {
    int i = globalIdX();
    if (i < n) {
      for (int j = 0; j < n; j++) {
        tmp[i] += a[i * n + j] * x[j];
        y[i] += b[i * n + j] * x[j];
      }
      y[i] = alpha * tmp[i] + beta * y[i];
    }
  }

  @Kernel
  static void columnMean(int n, float[] data, float[] mean) {
    int j = globalIdX();
    if (j < n) {
      mean[j] = 0;
      for (int i = 0; i < n; i++) {
        mean[j] += data[i * n + j];
      }
      mean[j] /= n;
    }
  }

  @Kernel
  static void columnDeviation(int n, float[] data, float[] mean, float[] deviation) {
    int j = globalIdX();
    if (j < n) {
      deviation[j] = 0;
      for (int i = 0; i < n; i++) {
        deviation[j] += (data[i * n + j] - mean[j]) * (data[i * n + j] - mean[j]);
      }
      deviation[j] /= n;
      deviation[j] = (float) Math.sqrt(deviation[j]);
      if (deviation[j] <= 0.005f) {
        deviation[j] = 1;
      }
    }
  }

  @Kernel
  static void standardize(int n, float[] mean, float[] deviation, float[] data) {
    int j = globalIdX();
    int i = globalIdY();
    if (i < n && j < n) {
      data[i * n + j] -= mean[j];
      data[i * n + j] /= (float) Math.sqrt(n) * deviation[j];
    }
  }

  @Kernel
  static void correlation(int n, float[] data, float[] out) {
    int p = globalIdX();
    if (p < n - 1) {
      out[p * n + p] = 1;
      for (int q = p + 1; q < n; q++) {
        out[p * n + q] = 0;
        for (int i = 0; i < n; i++) {
          out[p * n + q] += data[i * n + p] * data[i * n + q];
        }
        out[q * n + p] = out[p * n + q];
      }
    }
  }

  @Kernel
  static void centre(int n, float[] mean, float[] data) {
    int j = globalIdX();
    int i = globalIdY();
    if (i < n && j < n) {
      data[i * n + j] -= mean[j];
    }
  }

  @Kernel
  static void covariance(int n, float[] data, float[] out) {
    int p = globalIdX();
    if (p < n) {
      for (int q = p; q < n; q++) {
        out[p * n + q] = 0;
        for (int i = 0; i < n; i++) {
          out[p * n + q] += data[i * n + p] * data[i * n + q];
        }
        out[q * n + p] = out[p * n + q];
      }
    }
  }

  @Kernel
  static void fdtdEy(int n, int t, float[] source, float[] hz, float[] ey) {
    int j = globalIdX();
    int i = globalIdY();
    if (i < n && j < n) {
      if (i == 0) {
        ey[j] = source[t];
      } else {
        ey[i * n + j] -= 0.5f * (hz[i * n + j] - hz[(i - 1) * n + j]);
      }
    }
  }

  /** The rows of ex have n + 1 elements. */
  @Kernel
  static void fdtdEx(int n, float[] hz, float[] ex) {
    int j = globalIdX();
    int i = globalIdY();
    if (i < n && j < n && j > 0) {
      ex[i * (n + 1) + j] -= 0.5f * (hz[i * n + j] - hz[i * n + j - 1]);
    }
  }

  @Kernel
  static void fdtdHz(int n, float[] ex, float[] ey, float[] hz) {
    int j = globalIdX();
    int i = globalIdY();
    if (i < n && j < n) {
      hz[i * n + j] -=
          0.7f
              * (ex[i * (n + 1) + j + 1]
                  - ex[i * (n + 1) + j]
                  + ey[(i + 1) * n + j]
                  - ey[i * n + j]);
    }
  }

  /** With the next two, step k of Gram and Schmidt's method. */
  @Kernel
  static void columnNorm(int n, int k, float[] a, float[] r) {
    int t = globalIdX();
    if (t == 0) {
      float sum = 0;
      for (int i = 0; i < n; i++) {
        sum += a[i * n + k] * a[i * n + k];
      }
      r[k * n + k] = (float) Math.sqrt(sum);
    }
  }

  @Kernel
  static void normalize(int n, int k, float[] a, float[] r, float[] q) {
    int i = globalIdX();
    if (i < n) {
      q[i * n + k] = a[i * n + k] / r[k * n + k];
    }
  }

  @Kernel
  static void orthogonalize(int n, int k, float[] q, float[] a, float[] r) {
    int j = globalIdX();
    if (j > k && j < n) {
      r[k * n + j] = 0;
      for (int i = 0; i < n; i++) {
        r[k * n + j] += q[i * n + k] * a[i * n + j];
      }
      for (int i = 0; i < n; i++) {
        a[i * n + j] -= q[i * n + k] * r[k * n + j];
      }
    }
  }
}
