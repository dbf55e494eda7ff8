package dev.jptx.examples.inference;

import static dev.jptx.Gpu.blockIdxX;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.threadIdxX;
import static dev.jptx.Gpu.threadIdxY;
import static dev.jptx.examples.inference.Quantization.BLOCK;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.FloatArray;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.PackedBytes;
import dev.jptx.Warp;
import java.util.SplittableRandom;

/**
 * A matrix of {@linkplain Quantization quantized} weights times a vector, which is most of a
 * language model's work for a token. The vector is first rounded to bytes too, so that a block's
 * product is a sum of integers.
 *
 * <p>The rounded vector has llama.cpp's format Q8_1: blocks of 36 bytes, with a float16 scale, the
 * block's sum as a float16, and 32 signed bytes.
 */
public final class QuantizedProducts {
  /** The rows that a block of threads takes, one for each warp. */
  public static final int ROWS_IN_BLOCK = 4;

  private static final int VECTOR_BLOCK_BYTES = 36;

  private final QuantizedProductsLauncher kernels;

  /** Its work is queued on that stream. */
  public QuantizedProducts(GpuStream stream) {
    kernels = new QuantizedProductsLauncher(stream);
  }

  /** The size of a rounded vector of so many values, a multiple of 32. */
  public static long vectorBytes(long values) {
    return (long) Quantization.blocksOf(values) * VECTOR_BLOCK_BYTES;
  }

  /** Rounds a vector, for any number of products. */
  public void quantize(FloatArray values, ByteArray vector) {
    if (vector.length() != vectorBytes(values.length())) {
      throw new IllegalArgumentException(vector + " does not fit " + values);
    }
    kernels.round(Grid.covering(values.length()), values, vector);
  }

  /** Sets {@code out} to a matrix, stored row after row, times a rounded vector. */
  public void multiply(Quantization format, ByteArray matrix, ByteArray vector, FloatArray out) {
    int rows = Math.toIntExact(out.length());
    int blocks = Math.toIntExact(vector.length() / VECTOR_BLOCK_BYTES);
    if (matrix.length() != (long) rows * blocks * format.blockBytes()) {
      throw new IllegalArgumentException(
          "%s is no %s matrix of %s by %s".formatted(matrix, format, rows, blocks * BLOCK));
    }
    Grid grid = Grid.blocks((rows + ROWS_IN_BLOCK - 1) / ROWS_IN_BLOCK);
    switch (format) {
      case Q8_0 -> kernels.timesQ8(grid, rows, blocks, matrix, vector, out);
      case Q4_0 -> kernels.timesQ4(grid, rows, blocks, matrix, vector, out);
    }
  }

  @Kernel(block = 128)
  static void round(FloatArray values, ByteArray vector) {
    int i = globalIdX();
    if (i < values.length()) {
      store(vector, i, values.get(i));
    }
  }

  /** For any kernel: the lanes of a warp store one block of a rounded vector, a value each. */
  static void store(ByteArray vector, int i, float value) {
    float scale = Warp.max(Math.abs(value)) / 127;
    int steps = Math.round(value / scale); // Zero, if the whole block is.
    float sum = scale * (float) Warp.sum(steps);
    ByteArray block = vector.slice((long) (i / BLOCK) * VECTOR_BLOCK_BYTES, VECTOR_BLOCK_BYTES);
    block.set(4 + i % BLOCK, (byte) steps);
    if (i % BLOCK == 0) {
      block.setHalf(0, scale);
      block.setHalf(2, sum);
    }
  }

  /** A warp takes a row, and four lanes share a block. The compiler finds the {@code dp4a}. */
  @Kernel(block = {Warp.SIZE, ROWS_IN_BLOCK})
  static void timesQ8(int rows, int blocks, ByteArray matrix, ByteArray vector, FloatArray out) {
    int row = blockIdxX() * ROWS_IN_BLOCK + threadIdxY();
    if (row >= rows) {
      return;
    }
    ByteArray weights = matrix.slice(34L * blocks * row, 34L * blocks);
    int first = threadIdxX() % 4 * 8;
    float sum = 0;
    for (int b = threadIdxX() / 4; b < blocks; b += 8) {
      ByteArray w = weights.slice(34L * b, 34);
      ByteArray x = vector.slice((long) VECTOR_BLOCK_BYTES * b, VECTOR_BLOCK_BYTES);
      int dot = 0;
      for (int i = 0; i < 8; i++) {
        dot += w.get(2 + first + i) * x.get(4 + first + i);
      }
      sum = Math.fma(w.getHalf(0) * x.getHalf(0), (float) dot, sum);
    }
    finish(sum, out, row);
  }

  /** Here two lanes share a block, and the {@code dp4a} is written out. */
  @Kernel(block = {Warp.SIZE, ROWS_IN_BLOCK})
  static void timesQ4(int rows, int blocks, ByteArray matrix, ByteArray vector, FloatArray out) {
    int row = blockIdxX() * ROWS_IN_BLOCK + threadIdxY();
    if (row >= rows) {
      return;
    }
    ByteArray weights = matrix.slice(18L * blocks * row, 18L * blocks);
    int first = threadIdxX() % 2 * 8;
    float sum = 0;
    for (int b = threadIdxX() / 2; b < blocks; b += 16) {
      ByteArray w = weights.slice(18L * b, 18);
      ByteArray x = vector.slice((long) VECTOR_BLOCK_BYTES * b, VECTOR_BLOCK_BYTES);
      int dot = 0;
      for (int i = 0; i < 8; i += 4) {
        int nibbles = w.getInt(2 + first + i);
        dot = PackedBytes.dp4a(nibbles & 0x0F0F0F0F, x.getInt(4 + first + i), dot);
        dot = PackedBytes.dp4a(nibbles >>> 4 & 0x0F0F0F0F, x.getInt(20 + first + i), dot);
      }
      // Each nibble is 8 too large, and each of the two lanes takes off half of that.
      float product = Math.fma(x.getHalf(0), (float) dot, -4 * x.getHalf(2));
      sum = Math.fma(w.getHalf(0), product, sum);
    }
    finish(sum, out, row);
  }

  private static void finish(float share, FloatArray out, int row) {
    float sum = Warp.sum(share);
    if (threadIdxX() == 0) {
      out.set(row, sum);
    }
  }

  /** The largest error of a random product, over what rounding the vector may cause. */
  static double error(Device device, Quantization format, int rows, int columns) {
    SplittableRandom random = new SplittableRandom(1);
    float[] values = new float[columns];
    float[] exact = new float[rows * columns];
    for (float[] numbers : new float[][] {values, exact}) {
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = random.nextFloat(-1, 1);
      }
    }
    byte[] blocks = format.encode(exact);
    float[] weights = format.decode(blocks);
    QuantizedProducts products = new QuantizedProducts(device.defaultStream());
    try (ByteArray matrix = device.bytes(blocks);
        FloatArray x = device.floats(values);
        ByteArray vector = device.bytes(vectorBytes(columns));
        FloatArray out = device.floats(rows)) {
      products.quantize(x, vector);
      products.multiply(format, matrix, vector, out);
      float[] found = out.toArray();
      double worst = 0;
      for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int i = 0; i < columns; i++) {
          sum += (double) weights[row * columns + i] * values[i];
        }
        worst = Math.max(worst, Math.abs(found[row] - sum));
      }
      // A value is off by at most half of a step of 1/127, and such errors add as noise does.
      return worst / (2 * Math.sqrt(columns) / 254);
    }
  }

  /** Multiplies random weights in both formats, and checks the results. */
  public static void run(Device device) {
    int rows = 50;
    int columns = 41 * BLOCK;
    for (Quantization format : Quantization.values()) {
      if (!(error(device, format, rows, columns) < 1)) {
        throw new IllegalStateException("wrong result; the products are not plain Java's");
      }
    }
    System.out.printf(
        "Quantized products: %d by %d weights of 8 and of 4 bits, as in plain Java%n",
        rows, columns);
  }
}
