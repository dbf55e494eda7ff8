// The kernels of the 15 programs of PolyBench/GPU (sgrauerg/polybenchGpu), written anew
// with the suite's division of work. Matrices are n by n. PolyBenchPrograms has the launches.
#define KERNEL extern "C" __global__ void

KERNEL convolution2d(int n, float* in, float* out) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i > 0 && i < n - 1 && j > 0 && j < n - 1) {
    out[i * n + j] = 0.2f * in[(i - 1) * n + j - 1] + 0.5f * in[(i - 1) * n + j] - 0.8f * in[(i - 1) * n + j + 1]
        - 0.3f * in[i * n + j - 1] + 0.6f * in[i * n + j] - 0.9f * in[i * n + j + 1]
        + 0.4f * in[(i + 1) * n + j - 1] + 0.7f * in[(i + 1) * n + j] + 0.1f * in[(i + 1) * n + j + 1];
  }
}

// One plane, i. As in the suite, two corners are taken three times.
KERNEL convolution3d(int n, int i, float* in, float* out) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i > 0 && i < n - 1 && j > 0 && j < n - 1 && k > 0 && k < n - 1) {
    int at = i * n * n + j * n + k;
    int below = at - n * n;
    int above = at + n * n;
    out[at] = 2 * in[below - n - 1] + 4 * in[above - n - 1] + 5 * in[below - n - 1] + 7 * in[above - n - 1]
        - 8 * in[below - n - 1] + 10 * in[above - n - 1] - 3 * in[at - n] + 6 * in[at] - 9 * in[at + n]
        + 2 * in[below - n + 1] + 4 * in[above - n + 1] + 5 * in[below + 1] + 7 * in[above + 1]
        - 8 * in[below + n + 1] + 10 * in[above + n + 1];
  }
}

// Each step of 2mm and 3mm.
KERNEL addProduct(int n, float* a, float* b, float* c) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    for (int k = 0; k < n; k++) {
      c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
  }
}

KERNEL gemm(int n, float alpha, float beta, float* a, float* b, float* c) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    c[i * n + j] *= beta;
    for (int k = 0; k < n; k++) {
      c[i * n + j] += alpha * a[i * n + k] * b[k * n + j];
    }
  }
}

KERNEL syrk(int n, float alpha, float beta, float* a, float* c) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    c[i * n + j] *= beta;
    for (int k = 0; k < n; k++) {
      c[i * n + j] += alpha * a[i * n + k] * a[j * n + k];
    }
  }
}

KERNEL syr2k(int n, float alpha, float beta, float* a, float* b, float* c) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    c[i * n + j] *= beta;
    for (int k = 0; k < n; k++) {
      c[i * n + j] += alpha * a[i * n + k] * b[j * n + k] + alpha * b[i * n + k] * a[j * n + k];
    }
  }
}

// y += A x, for atax and mvt.
KERNEL addRows(int n, float* a, float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    for (int j = 0; j < n; j++) {
      y[i] += a[i * n + j] * x[j];
    }
  }
}

// The same with the transpose of A.
KERNEL addColumns(int n, float* a, float* x, float* y) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < n) {
    for (int i = 0; i < n; i++) {
      y[j] += a[i * n + j] * x[i];
    }
  }
}

KERNEL bicgColumns(int n, float* a, float* r, float* s) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < n) {
    s[j] = 0;
    for (int i = 0; i < n; i++) {
      s[j] += a[i * n + j] * r[i];
    }
  }
}

KERNEL bicgRows(int n, float* a, float* p, float* q) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    q[i] = 0;
    for (int j = 0; j < n; j++) {
      q[i] += a[i * n + j] * p[j];
    }
  }
}

KERNEL gesummv(int n, float alpha, float beta, float* a, float* b, float* x, float* tmp, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    for (int j = 0; j < n; j++) {
      tmp[i] += a[i * n + j] * x[j];
      y[i] += b[i * n + j] * x[j];
    }
    y[i] = alpha * tmp[i] + beta * y[i];
  }
}

KERNEL columnMean(int n, float* data, float* mean) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < n) {
    mean[j] = 0;
    for (int i = 0; i < n; i++) {
      mean[j] += data[i * n + j];
    }
    mean[j] /= n;
  }
}

KERNEL columnDeviation(int n, float* data, float* mean, float* deviation) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < n) {
    deviation[j] = 0;
    for (int i = 0; i < n; i++) {
      deviation[j] += (data[i * n + j] - mean[j]) * (data[i * n + j] - mean[j]);
    }
    deviation[j] /= n;
    deviation[j] = sqrtf(deviation[j]);
    if (deviation[j] <= 0.005f) {
      deviation[j] = 1;
    }
  }
}

KERNEL standardize(int n, float* mean, float* deviation, float* data) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    data[i * n + j] -= mean[j];
    data[i * n + j] /= sqrtf(n) * deviation[j];
  }
}

KERNEL correlation(int n, float* data, float* out) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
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

KERNEL centre(int n, float* mean, float* data) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    data[i * n + j] -= mean[j];
  }
}

KERNEL covariance(int n, float* data, float* out) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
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

KERNEL fdtdEy(int n, int t, float* source, float* hz, float* ey) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    if (i == 0) {
      ey[j] = source[t];
    } else {
      ey[i * n + j] -= 0.5f * (hz[i * n + j] - hz[(i - 1) * n + j]);
    }
  }
}

// The rows of ex have n + 1 elements.
KERNEL fdtdEx(int n, float* hz, float* ex) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n && j > 0) {
    ex[i * (n + 1) + j] -= 0.5f * (hz[i * n + j] - hz[i * n + j - 1]);
  }
}

KERNEL fdtdHz(int n, float* ex, float* ey, float* hz) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    hz[i * n + j] -= 0.7f * (ex[i * (n + 1) + j + 1] - ex[i * (n + 1) + j] + ey[(i + 1) * n + j] - ey[i * n + j]);
  }
}

// With the next two, step k of Gram and Schmidt's method.
KERNEL columnNorm(int n, int k, float* a, float* r) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t == 0) {
    float sum = 0;
    for (int i = 0; i < n; i++) {
      sum += a[i * n + k] * a[i * n + k];
    }
    r[k * n + k] = sqrtf(sum);
  }
}

KERNEL normalize(int n, int k, float* a, float* r, float* q) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    q[i * n + k] = a[i * n + k] / r[k * n + k];
  }
}

KERNEL orthogonalize(int n, int k, float* q, float* a, float* r) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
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
