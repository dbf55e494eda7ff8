package dev.jptx;

import dev.jptx.runtime.intrinsic.Vectors;

/**
 * Two {@code long}s that a kernel moves with one 128-bit access to global or shared memory. An
 * index counts the array's own elements. That element must be aligned to 16 bytes, as the first of
 * a whole array is, or the access throws {@link IllegalArgumentException}.
 */
public record Long2(long x, long y) {
  /** All zeros. */
  public static Long2 zero() {
    return new Long2(0, 0);
  }

  /** Reads two elements. */
  public static Long2 load(long[] array, int index) {
    return Vectors.loadLongs(array, index);
  }

  /** Reads two elements. */
  public static Long2 load(LongArray array, long index) {
    return Vectors.loadLongs(array, index);
  }

  /** Writes two elements. */
  public void store(long[] array, int index) {
    Vectors.storeLongs(array, index, x, y);
  }

  /** Writes two elements. */
  public void store(LongArray array, long index) {
    Vectors.storeLongs(array, index, x, y);
  }
}
