package dev.jptx;

import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import dev.jptx.runtime.intrinsic.Vectors;

/**
 * Four {@code float}s that a kernel moves with one 128-bit access to global or shared memory. An
 * index counts the array's own elements. That element must be aligned to 16 bytes, as the first of
 * a whole array is, or the access throws {@link IllegalArgumentException}.
 */
public record Float4(float x, float y, float z, float w) {
  /** All zeros. */
  public static Float4 zero() {
    return new Float4(0, 0, 0, 0);
  }

  /** Reads four elements. */
  public static Float4 load(float[] array, int index) {
    return read(array, index);
  }

  /** Reads four elements. */
  public static Float4 load(FloatArray array, long index) {
    return read(array, index);
  }

  /** Writes four elements. */
  public void store(float[] array, int index) {
    write(array, index, this);
  }

  /** Writes four elements. */
  public void store(FloatArray array, long index) {
    write(array, index, this);
  }

  private static Float4 read(Object array, long index) {
    Int4 v = Vectors.loadInts(array, index);
    return new Float4(
        intBitsToFloat(v.x()), intBitsToFloat(v.y()), intBitsToFloat(v.z()), intBitsToFloat(v.w()));
  }

  private static void write(Object array, long index, Float4 v) {
    Vectors.storeInts(
        array,
        index,
        floatToRawIntBits(v.x),
        floatToRawIntBits(v.y),
        floatToRawIntBits(v.z),
        floatToRawIntBits(v.w));
  }
}
