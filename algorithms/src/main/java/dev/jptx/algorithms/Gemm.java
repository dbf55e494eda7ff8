package dev.jptx.algorithms;

import static dev.jptx.Gpu.globalIdLong;

import dev.jptx.BFloat16Array;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.HalfArray;
import dev.jptx.Kernel;
import dev.jptx.algorithms.cpu.CpuAlgorithms;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * Brings matrices of any shape to {@link Sgemm} and {@link TensorGemm}, which want aligned arrays
 * in a {@link MatrixLayout}. A matrix that is not so goes through a padded copy. On a GPU without
 * the tensor cores, that copy also widens 16-bit numbers for {@link Sgemm}.
 */
final class Gemm {
  /** A grid has at most 65,535 blocks along y, so a taller product is made in bands of rows. */
  private static final int MOST_ROWS = 65_535 * Sgemm.TILE;

  private final Device device;
  private final boolean tensorCores;
  private final int bandRows;
  private final GemmLauncher kernels;
  private final CpuAlgorithms cpu;
  private final Sgemm sgemm;
  private final TensorGemm tensorGemm;

  Gemm(GpuStream stream) {
    this(stream, hasTensorCores(stream), MOST_ROWS);
  }

  /** The simulators imitate them. */
  private static boolean hasTensorCores(GpuStream stream) {
    return !new CpuAlgorithms(stream).isAvailable() && TensorGemm.runsOn(stream.device());
  }

  Gemm(GpuStream stream, boolean tensorCores, int bandRows) {
    this.bandRows = bandRows;
    this.tensorCores = tensorCores;
    device = stream.device();
    kernels = new GemmLauncher(stream);
    cpu = new CpuAlgorithms(stream);
    sgemm = new Sgemm(stream);
    tensorGemm = new TensorGemm(stream);
  }

  /** A copy of the first {@code columns} of each row, between arrays with these strides. */
  record RowCopy(int columns, int sourceStride, int targetStride, int elements) {
    /** Each thread moves one element. */
    void move(IndexPair mover) {
      if (globalIdLong() < elements) {
        int row = (int) globalIdLong() / columns;
        int column = (int) globalIdLong() - row * columns;
        mover.accept(row * sourceStride + column, row * targetStride + column);
      }
    }
  }

  interface IndexPair {
    void accept(int from, int to);
  }

  private interface RowCopier<S, T> {
    void launch(Grid grid, RowCopy rows, S source, T target);
  }

  private interface Multiplier<T> {
    void multiply(GemmShape shape, T a, T b, FloatArray c);
  }

  /** How matrices of type {@code S} are multiplied as ones of type {@code T}. */
  private record Route<S extends DeviceArray<?>, T extends DeviceArray<?>>(
      Class<S> given,
      Class<T> used,
      LongFunction<T> allocator,
      RowCopier<S, T> copier,
      Multiplier<T> multiplier) {
    /** Rows of a matrix, in their layout. The caller closes the result, a slice or a copy. */
    T padded(S matrix, int top, MatrixLayout layout) {
      S rows = given.cast(matrix.slice((long) top * layout.columns(), layout.elements()));
      if (given == used && layout.fits(rows)) {
        return used.cast(rows);
      }
      T copy = allocator.apply(layout.length());
      try {
        copier.launch(
            Grid.covering(layout.elements()),
            new RowCopy(layout.columns(), layout.columns(), layout.stride(), layout.elements()),
            rows,
            copy);
        return copy;
      } catch (RuntimeException e) {
        copy.close();
        throw e;
      }
    }
  }

  void multiply(GemmShape shape, FloatArray a, FloatArray b, FloatArray c) {
    if (c.length() > 0 && cpu.accepts(a, b, c)) {
      cpu.multiply(shape.m(), shape.k(), a, b, c); // It needs no padding.
    } else {
      multiply(shape, a, b, c, asFloats(FloatArray.class, kernels::copyFloats));
    }
  }

  void multiply(GemmShape shape, HalfArray a, HalfArray b, FloatArray c) {
    Route<HalfArray, ?> route =
        tensorCores
            ? new Route<HalfArray, HalfArray>(
                HalfArray.class,
                HalfArray.class,
                device::halves,
                kernels::copyHalves,
                tensorGemm::multiply)
            : asFloats(HalfArray.class, kernels::widenHalves);
    multiply(shape, a, b, c, route);
  }

  void multiply(GemmShape shape, BFloat16Array a, BFloat16Array b, FloatArray c) {
    Route<BFloat16Array, ?> route =
        tensorCores
            ? new Route<BFloat16Array, BFloat16Array>(
                BFloat16Array.class,
                BFloat16Array.class,
                device::bfloat16s,
                kernels::copyBFloat16s,
                tensorGemm::multiply)
            : asFloats(BFloat16Array.class, kernels::widenBFloat16s);
    multiply(shape, a, b, c, route);
  }

  private <S extends DeviceArray<?>> Route<S, ?> asFloats(
      Class<S> given, RowCopier<S, FloatArray> copier) {
    return new Route<>(given, FloatArray.class, device::floats, copier, sgemm::multiply);
  }

  private <S extends DeviceArray<?>, T extends DeviceArray<?>> void multiply(
      GemmShape shape, S a, S b, FloatArray c, Route<S, T> route) {
    if (c.length() == 0) {
      return;
    }
    // The kernels index with ints, and padding lengthens the rows.
    int mostRows =
        Math.min(bandRows, Integer.MAX_VALUE / Math.max(shape.a().stride(), shape.c().stride()));
    try (T paddedB = route.padded(b, 0, shape.b())) {
      for (int top = 0; top < shape.m(); ) {
        GemmShape band = new GemmShape(Math.min(mostRows, shape.m() - top), shape.n(), shape.k());
        try (T paddedA = route.padded(a, top, band.a())) {
          fill(
              c.slice((long) top * band.n(), band.c().elements()),
              band.c(),
              paddedC -> route.multiplier.multiply(band, paddedA, paddedB, paddedC));
        }
        top += band.m();
      }
    }
  }

  /** Has {@code writer} fill the matrix, through a padded copy if need be. */
  private void fill(FloatArray matrix, MatrixLayout layout, Consumer<FloatArray> writer) {
    if (layout.fits(matrix)) {
      writer.accept(matrix);
      return;
    }
    try (FloatArray padded = device.uninitialized(FloatArray.class, layout.length())) {
      writer.accept(padded);
      kernels.copyFloats(
          Grid.covering(layout.elements()),
          new RowCopy(layout.columns(), layout.stride(), layout.columns(), layout.elements()),
          padded,
          matrix);
    }
  }

  @Kernel
  static void copyFloats(RowCopy rows, FloatArray source, FloatArray target) {
    rows.move((from, to) -> target.set(to, source.get(from)));
  }

  @Kernel
  static void copyHalves(RowCopy rows, HalfArray source, HalfArray target) {
    rows.move((from, to) -> target.setBits(to, source.getBits(from)));
  }

  @Kernel
  static void copyBFloat16s(RowCopy rows, BFloat16Array source, BFloat16Array target) {
    rows.move((from, to) -> target.setBits(to, source.getBits(from)));
  }

  @Kernel
  static void widenHalves(RowCopy rows, HalfArray source, FloatArray target) {
    rows.move((from, to) -> target.set(to, source.get(from)));
  }

  @Kernel
  static void widenBFloat16s(RowCopy rows, BFloat16Array source, FloatArray target) {
    rows.move((from, to) -> target.set(to, source.get(from)));
  }
}
