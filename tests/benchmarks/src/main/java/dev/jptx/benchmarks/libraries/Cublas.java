package dev.jptx.benchmarks.libraries;

import com.sun.jna.Library;
import com.sun.jna.Native;
import dev.jptx.BFloat16Array;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DeviceException;
import dev.jptx.HalfArray;
import java.util.List;

/** NVIDIA's matrix product, on a device's arrays and its default stream. For one thread. */
final class Cublas implements AutoCloseable {
  private static final List<String> LIBRARIES = List.of("libcublas.so.13", "libcublas.so.12");
  private static final int OP_N = 0;
  private static final int OP_T = 1;
  private static final int R_32F = 0;
  private static final int R_16F = 2;
  private static final int R_16BF = 14;
  private static final int COMPUTE_32F = 68;
  private static final int GEMM_DEFAULT = -1;

  /** As {@code cublas_api.h} declares it. */
  interface Api extends Library {
    int cublasCreate_v2(long[] handle);

    int cublasDestroy_v2(long handle);

    int cublasGemmEx(
        long handle,
        int transposeA,
        int transposeB,
        int m,
        int n,
        int k,
        float[] alpha,
        long a,
        int aType,
        int aStride,
        long b,
        int bType,
        int bStride,
        float[] beta,
        long c,
        int cType,
        int cStride,
        int computeType,
        int algorithm);
  }

  private final Api api;
  private final long handle;

  private Cublas(Api api) {
    long[] made = {0};
    check("cublasCreate", api.cublasCreate_v2(made));
    this.api = api;
    this.handle = made[0];
  }

  /** Throws a {@link DeviceException} with the reason if there is none to be had. */
  static Cublas on(Device device) {
    if (device.gpu().isEmpty()) {
      throw new DeviceException("it needs a GPU");
    }
    CudaCopies.makeCurrent(device);
    StringBuilder reasons = new StringBuilder("no working one is installed or on LD_LIBRARY_PATH");
    for (String library : LIBRARIES) {
      try {
        return new Cublas(Native.load(library, Api.class));
      } catch (UnsatisfiedLinkError e) {
        reasons.append("; ").append(library).append(" does not load");
      } catch (DeviceException e) { // It may be too new for the driver.
        reasons.append("; in ").append(library).append(", ").append(e.getMessage());
      }
    }
    throw new DeviceException(reasons.toString());
  }

  /** What queues {@code c = a * b}, with {@code float} sums. */
  Runnable multiplier(ProductShape product, DeviceArray<?> a, DeviceArray<?> b, DeviceArray<?> c) {
    return multiplier(product, a, b, false, c);
  }

  /** Likewise, where b may be stored with a row for each of its columns. */
  Runnable multiplier(
      ProductShape product,
      DeviceArray<?> a,
      DeviceArray<?> b,
      boolean transposeB,
      DeviceArray<?> c) {
    int type = typeOf(a);
    // cuBLAS reads by columns, so it sees each matrix transposed, and C' = B' A'.
    return () ->
        check(
            "cublasGemmEx",
            api.cublasGemmEx(
                handle,
                transposeB ? OP_T : OP_N,
                OP_N,
                product.n(),
                product.m(),
                product.k(),
                new float[] {1},
                b.address(),
                type,
                transposeB ? product.k() : product.n(),
                a.address(),
                type,
                product.k(),
                new float[] {0},
                c.address(),
                typeOf(c),
                product.n(),
                COMPUTE_32F,
                GEMM_DEFAULT));
  }

  private static int typeOf(DeviceArray<?> array) {
    return array instanceof HalfArray ? R_16F : array instanceof BFloat16Array ? R_16BF : R_32F;
  }

  private static void check(String call, int status) {
    if (status != 0) {
      throw new DeviceException(call + " failed with status " + status);
    }
  }

  @Override
  public void close() {
    check("cublasDestroy", api.cublasDestroy_v2(handle));
  }
}
