package dev.jptx;

import dev.jptx.runtime.intrinsic.Vectors;

/**
 * Four {@code int}s that a kernel moves with one 128-bit access to global or shared memory. An
 * index counts the array's own elements. That element must be aligned to 16 bytes, as the first of
 * a whole array is, or the access throws {@link IllegalArgumentException}.
 */
public record Int4(int x, int y, int z, int w) {
  /** All zeros. */
  public static Int4 zero() {
    return new Int4(0, 0, 0, 0);
  }

  /** Reads four elements. */
  public static Int4 load(int[] array, int index) {
    return Vectors.loadInts(array, index);
  }

  /** Reads four elements. */
  public static Int4 load(IntArray array, long index) {
    return Vectors.loadInts(array, index);
  }

  /** Reads the bits of eight elements. */
  public static Int4 load(HalfArray array, long index) {
    return Vectors.loadInts(array, index);
  }

  /** Reads the bits of eight elements. */
  public static Int4 load(BFloat16Array array, long index) {
    return Vectors.loadInts(array, index);
  }

  /** Reads sixteen elements, little-endian. */
  public static Int4 load(byte[] array, int index) {
    return Vectors.loadInts(array, index);
  }

  /** Reads sixteen elements, little-endian. */
  public static Int4 load(ByteArray array, long index) {
    return Vectors.loadInts(array, index);
  }

  /** Writes four elements. */
  public void store(int[] array, int index) {
    write(array, index);
  }

  /** Writes four elements. */
  public void store(IntArray array, long index) {
    write(array, index);
  }

  /** Writes the bits of eight elements. */
  public void store(HalfArray array, long index) {
    write(array, index);
  }

  /** Writes the bits of eight elements. */
  public void store(BFloat16Array array, long index) {
    write(array, index);
  }

  /** Writes sixteen elements, little-endian. */
  public void store(byte[] array, int index) {
    write(array, index);
  }

  /** Writes sixteen elements, little-endian. */
  public void store(ByteArray array, long index) {
    write(array, index);
  }

  private void write(Object array, long index) {
    Vectors.storeInts(array, index, x, y, z, w);
  }
}
