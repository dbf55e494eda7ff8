package dev.jptx.hopper;

import dev.jptx.BFloat16Array;
import dev.jptx.DeviceArray;
import dev.jptx.HalfArray;
import java.util.Objects;

/**
 * Layers of matrices in a device array, as the copy engine sees them. Make one on the host, and
 * pass it to a kernel whose parameter is a {@link Halves} or a {@link BFloat16s}, or a record that
 * holds one. Loads give zeros outside it, and stores leave out what lies outside.
 *
 * <p>The array must be aligned to 16 bytes, and both strides must be multiples of 8 elements. The
 * last row must have room for its columns, rounded up to such a multiple. Otherwise the
 * constructors throw {@link IllegalArgumentException}.
 *
 * @param <A> {@link HalfArray} or {@link BFloat16Array}
 */
public sealed interface TensorMap<A extends DeviceArray<float[]>> {
  /** The elements. */
  A array();

  /** The number of matrices. */
  int layers();

  /** The rows of each. */
  int rows();

  /** The elements of a row, which are neighbours in the array. */
  int columns();

  /** The elements from one row's start to the next one's. */
  long rowStride();

  /** The elements from one layer's start to the next one's. */
  long layerStride();

  /** The row stride that {@code of} assumes: the columns, rounded up to a multiple of 8. */
  static long strideOf(int columns) {
    return (columns + 7L) & -8;
  }

  /** One matrix, whose rows are {@link #strideOf} apart. */
  static Halves of(HalfArray array, int rows, int columns) {
    return of(array, 1, rows, columns);
  }

  /** One matrix, whose rows are {@link #strideOf} apart. */
  static BFloat16s of(BFloat16Array array, int rows, int columns) {
    return of(array, 1, rows, columns);
  }

  /** Such matrices, one after another. */
  static Halves of(HalfArray array, int layers, int rows, int columns) {
    return new Halves(array, layers, rows, columns, strideOf(columns), rows * strideOf(columns));
  }

  /** Such matrices, one after another. */
  static BFloat16s of(BFloat16Array array, int layers, int rows, int columns) {
    return new BFloat16s(array, layers, rows, columns, strideOf(columns), rows * strideOf(columns));
  }

  // The launch finds the components by their order.

  /** A tensor of float16. */
  record Halves(
      HalfArray array, int layers, int rows, int columns, long rowStride, long layerStride)
      implements TensorMap<HalfArray> {
    /** Checks that the tensor is aligned, and lies in the array. */
    public Halves {
      check(array, layers, rows, columns, rowStride, layerStride);
    }
  }

  /** A tensor of bfloat16. */
  record BFloat16s(
      BFloat16Array array, int layers, int rows, int columns, long rowStride, long layerStride)
      implements TensorMap<BFloat16Array> {
    /** Checks that the tensor is aligned, and lies in the array. */
    public BFloat16s {
      check(array, layers, rows, columns, rowStride, layerStride);
    }
  }

  private static void check(
      DeviceArray<?> array, int layers, int rows, int columns, long rowStride, long layerStride) {
    if (!Objects.requireNonNull(array, "array").isAligned()) {
      throw new IllegalArgumentException(
          "a tensor must start on a multiple of 16 bytes, and this " + array + " does not");
    }
    if (layers < 1 || rows < 1 || columns < 1) {
      throw new IllegalArgumentException(
          "a tensor cannot be empty, as %s layers of %s x %s are".formatted(layers, rows, columns));
    }
    if (Math.max(rows, columns) > Integer.MAX_VALUE - Short.MAX_VALUE) {
      throw new IllegalArgumentException(
          "%s x %s is too large: a tensor's sides are at most 2^31 - 2^15"
              .formatted(rows, columns));
    }
    checkStride("rowStride", rowStride);
    checkStride("layerStride", layerStride);
    // No array is so long that a double would round its length.
    double needed =
        (layers - 1.0) * (double) layerStride
            + (rows - 1.0) * (double) rowStride
            + (double) strideOf(columns);
    if (needed > (double) array.length()) {
      throw new IllegalArgumentException(
          "%s layers of %s x %s, with rows %s and layers %s apart, need %.0f elements, more than %s has"
              .formatted(layers, rows, columns, rowStride, layerStride, needed, array));
    }
  }

  private static void checkStride(String name, long stride) {
    if (stride < 8 || stride % 8 != 0 || stride >= 1L << 39) {
      throw new IllegalArgumentException(
          "%s is %s, but must be a positive multiple of 8, below 2^39".formatted(name, stride));
    }
  }
}
