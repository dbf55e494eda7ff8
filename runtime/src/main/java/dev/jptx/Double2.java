package dev.jptx;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.jptx.runtime.intrinsic.Vectors;

/**
 * Two {@code double}s that a kernel moves with one 128-bit access to global or shared memory. An
 * index counts the array's own elements. That element must be aligned to 16 bytes, as the first of
 * a whole array is, or the access throws {@link IllegalArgumentException}.
 */
public record Double2(double x, double y) {
  /** All zeros. */
  public static Double2 zero() {
    return new Double2(0, 0);
  }

  /** Reads two elements. */
  public static Double2 load(double[] array, int index) {
    return read(array, index);
  }

  /** Reads two elements. */
  public static Double2 load(DoubleArray array, long index) {
    return read(array, index);
  }

  /** Writes two elements. */
  public void store(double[] array, int index) {
    write(array, index, this);
  }

  /** Writes two elements. */
  public void store(DoubleArray array, long index) {
    write(array, index, this);
  }

  private static Double2 read(Object array, long index) {
    Long2 v = Vectors.loadLongs(array, index);
    return new Double2(longBitsToDouble(v.x()), longBitsToDouble(v.y()));
  }

  private static void write(Object array, long index, Double2 v) {
    Vectors.storeLongs(array, index, doubleToRawLongBits(v.x), doubleToRawLongBits(v.y));
  }
}
