package dev.jptx.algorithms;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.blockIdxX;
import static dev.jptx.Gpu.blockIdxY;
import static dev.jptx.Gpu.sharedFloats;
import static dev.jptx.Gpu.threadIdxX;

import dev.jptx.Float4;
import dev.jptx.FloatArray;
import dev.jptx.GpuStream;
import dev.jptx.Kernel;
import dev.jptx.algorithms.cpu.CpuAlgorithms;

/**
 * Multiplies {@code float} matrices. A block makes a 128 by 128 tile of C, from slabs of A and B in
 * shared memory. Each thread keeps 8 by 8 sums in registers, so four loads feed 64 multiply-adds.
 */
final class Sgemm {
  private static final int THREADS = 256;
  static final int TILE = 128;
  private static final int DEPTH = 8;

  /** A thread's rows are two runs of four, half a tile apart, and so are its columns. */
  private static final int SUMS = 8;

  private static final int HALF = TILE / 2;

  /** The padding spreads the stores that transpose A over all banks. */
  private static final int STRIDE = TILE + 4;

  private static final int SLAB = DEPTH * STRIDE;

  private final SgemmLauncher kernels;
  private final CpuAlgorithms cpu;

  Sgemm(GpuStream stream) {
    kernels = new SgemmLauncher(stream);
    cpu = new CpuAlgorithms(stream);
  }

  /** Queues {@code c = a * b}. */
  void multiply(GemmShape shape, FloatArray a, FloatArray b, FloatArray c) {
    if (cpu.accepts(a, b, c)) {
      cpu.multiply(shape.m(), shape.k(), a, b, c);
    } else {
      kernels.tile(shape.blocks(TILE), shape, a, b, c);
    }
  }

  @Kernel(block = THREADS)
  static void tile(GemmShape shape, float[] a, float[] b, float[] c) {
    // Two slabs of each: one is filled while the other is read. A's are transposed.
    float[] aSlabs = sharedFloats(2 * SLAB);
    float[] bSlabs = sharedFloats(2 * SLAB);
    int row = threadIdxX() / 16 * 4;
    int column = threadIdxX() % 16 * 4;
    float[][] sums = new float[SUMS][SUMS];

    Share next = Share.load(shape, a, b, 0);
    for (int k = 0; k < shape.k(); k += DEPTH) {
      int slab = (k / DEPTH & 1) * SLAB;
      next.store(aSlabs, bSlabs, slab);
      barrier();
      next = Share.load(shape, a, b, k + DEPTH); // It arrives during the arithmetic.
      for (int step = 0; step < DEPTH; step++) {
        int line = slab + step * STRIDE;
        addProducts(sums, twoRuns(aSlabs, line + row), twoRuns(bSlabs, line + column));
      }
    }

    for (int i = 0; i < SUMS; i++) {
      for (int j = 0; j < SUMS; j += 4) {
        int cRow = blockIdxY() * TILE + row + i / 4 * HALF + i % 4;
        int cColumn = blockIdxX() * TILE + column + j / 4 * HALF;
        if (shape.c().holds(cRow, cColumn)) {
          new Float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3])
              .store(c, shape.c().index(cRow, cColumn));
        }
      }
    }
  }

  /** What one thread brings from global memory, of the slabs that start at some {@code k}. */
  private record Share(Float4 ofA, Float4 ofB) {
    static Share load(GemmShape shape, float[] a, float[] b, int k) {
      return new Share(
          runOrZeros(a, shape.a(), blockIdxY() * TILE + aRow(), k + aColumn()),
          runOrZeros(b, shape.b(), k + bRow(), blockIdxX() * TILE + bColumn()));
    }

    void store(float[] aSlabs, float[] bSlabs, int slab) {
      int first = slab + aColumn() * STRIDE + aRow();
      aSlabs[first] = ofA.x();
      aSlabs[first + STRIDE] = ofA.y();
      aSlabs[first + 2 * STRIDE] = ofA.z();
      aSlabs[first + 3 * STRIDE] = ofA.w();
      ofB.store(bSlabs, slab + bRow() * STRIDE + bColumn());
    }

    private static int aRow() {
      return threadIdxX() / (DEPTH / 4);
    }

    private static int aColumn() {
      return threadIdxX() % (DEPTH / 4) * 4;
    }

    private static int bRow() {
      return threadIdxX() / (TILE / 4);
    }

    private static int bColumn() {
      return threadIdxX() % (TILE / 4) * 4;
    }
  }

  private static Float4 runOrZeros(float[] matrix, MatrixLayout layout, int row, int column) {
    return layout.holds(row, column)
        ? Float4.load(matrix, layout.index(row, column))
        : Float4.zero();
  }

  private static float[] twoRuns(float[] slabs, int first) {
    Float4 low = Float4.load(slabs, first);
    Float4 high = Float4.load(slabs, first + HALF);
    return new float[] {low.x(), low.y(), low.z(), low.w(), high.x(), high.y(), high.z(), high.w()};
  }

  private static void addProducts(float[][] sums, float[] ofA, float[] ofB) {
    for (int i = 0; i < SUMS; i++) {
      for (int j = 0; j < SUMS; j++) {
        sums[i][j] = Math.fma(ofA[i], ofB[j], sums[i][j]);
      }
    }
  }
}
