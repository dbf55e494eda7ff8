package dev.jptx;

import static dev.jptx.Ptx.Memory.NONE;
import static dev.jptx.runtime.intrinsic.NarrowFloat.roundOff;

/**
 * The two formats of 8-bit floats, whose bits a {@link ByteArray} holds. Conversions round to
 * nearest with ties to even, and saturate: whatever is too large, infinity included, becomes the
 * largest finite value. Any NaN becomes 0x7F. All of them work on the host too.
 */
public enum Float8 {
  /** Four bits of exponent and three of fraction: up to 448, and no infinity. */
  E4M3,
  /** Five bits of exponent and two of fraction: up to 57344. It is a float16's upper byte. */
  E5M2;

  private static final int NAN = 0x7F;
  private static final int E5M2_INFINITY = 0x7C;

  /** The largest finite value. */
  public float max() {
    return this == E4M3 ? 448 : 57344;
  }

  /** The bits of a float's fraction that this format lacks. */
  private int droppedBits() {
    return this == E4M3 ? 20 : 21;
  }

  /** Two to the difference between a float's exponent bias and this format's. */
  private float scale() {
    return this == E4M3 ? 0x1p120f : 0x1p112f;
  }

  /** The value of these bits, exactly. It runs on every GPU. */
  public float toFloat(byte bits) {
    int magnitude = bits & 0x7F;
    float size = Float.intBitsToFloat(magnitude << droppedBits()) * scale();
    if (size > max()) {
      size = this == E5M2 && magnitude == E5M2_INFINITY ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    return bits < 0 ? -size : size;
  }

  /** The bits of the nearest value. It runs on every GPU. */
  public byte fromFloat(float value) {
    float size = Math.abs(value) < max() ? Math.abs(value) : max();
    float leastNormal = Float.MIN_NORMAL * scale();
    int magnitude =
        size < leastNormal
            ? (int) Math.rint(size * ((1 << (23 - droppedBits())) / leastNormal))
            : roundOff(Float.floatToRawIntBits(size / scale()), droppedBits());
    int sign = Float.floatToRawIntBits(value) >>> 24 & 0x80;
    return (byte) (Float.isNaN(value) ? NAN : sign | magnitude);
  }

  /**
   * The bits of four values, the first in the lowest byte. It takes two instructions, and needs
   * compute capability 8.9.
   */
  public int pack(float first, float second, float third, float fourth) {
    return pack(first, second) | pack(third, fourth) << 16;
  }

  private int pack(float low, float high) {
    return this == E4M3 ? packE4M3(low, high) : packE5M2(low, high);
  }

  /**
   * The values in the low two bytes, exactly. It takes one instruction, and needs compute
   * capability 8.9.
   */
  public HalfPair toHalves(int bits) {
    return this == E4M3 ? widenE4M3(bits) : widenE5M2(bits);
  }

  @Ptx(
      value = ".reg .b16 pair;\ncvt.rn.satfinite.e4m3x2.f32 pair, %2, %1;\ncvt.u32.u16 %0, pair;",
      memory = NONE,
      target = 89,
      version = 81)
  private static int packE4M3(float low, float high) {
    return (E4M3.fromFloat(low) & 0xFF) | (E4M3.fromFloat(high) & 0xFF) << 8;
  }

  @Ptx(
      value = ".reg .b16 pair;\ncvt.u16.u32 pair, %1;\ncvt.rn.f16x2.e4m3x2 %0, pair;",
      memory = NONE,
      target = 89,
      version = 81)
  private static HalfPair widenE4M3(int bits) {
    return HalfPair.of(E4M3.toFloat((byte) bits), E4M3.toFloat((byte) (bits >> 8)));
  }

  @Ptx(
      value = ".reg .b16 pair;\ncvt.rn.satfinite.e5m2x2.f32 pair, %2, %1;\ncvt.u32.u16 %0, pair;",
      memory = NONE,
      target = 89,
      version = 81)
  private static int packE5M2(float low, float high) {
    return (E5M2.fromFloat(low) & 0xFF) | (E5M2.fromFloat(high) & 0xFF) << 8;
  }

  @Ptx(
      value = ".reg .b16 pair;\ncvt.u16.u32 pair, %1;\ncvt.rn.f16x2.e5m2x2 %0, pair;",
      memory = NONE,
      target = 89,
      version = 81)
  private static HalfPair widenE5M2(int bits) {
    return HalfPair.of(E5M2.toFloat((byte) bits), E5M2.toFloat((byte) (bits >> 8)));
  }
}
