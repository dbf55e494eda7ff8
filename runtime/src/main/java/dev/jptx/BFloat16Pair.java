package dev.jptx;

import static dev.jptx.Ptx.Memory.NONE;

import dev.jptx.runtime.intrinsic.Pairs;
import dev.jptx.runtime.intrinsic.Vectors;

/**
 * Two bfloat16 values in one register. An operation works on both at once, and rounds once, to
 * nearest with ties to even. Rounding needs compute capability 8.0.
 *
 * @param bits the low value in the low 16 bits
 */
public record BFloat16Pair(int bits) {
  private static final int ONES = 0x3F803F80;
  private static final int SIGNS = 0x80008000;

  /** Rounds two values. */
  @Ptx(value = "cvt.rn.bf16x2.f32 %0, %2, %1;", memory = NONE, target = 80)
  public static BFloat16Pair of(float low, float high) {
    return new BFloat16Pair(Pairs.pack(BFloat16.fromFloat(low), BFloat16.fromFloat(high)));
  }

  /** Reads two elements, of which the first must be aligned to 4 bytes. */
  public static BFloat16Pair load(BFloat16Array array, long index) {
    return new BFloat16Pair(Vectors.loadWord(array, index));
  }

  /** Writes two elements, of which the first must be aligned to 4 bytes. */
  public void store(BFloat16Array array, long index) {
    Vectors.storeWord(array, index, bits);
  }

  /** The first value. */
  public float low() {
    return BFloat16.toFloat((short) bits);
  }

  /** The second value. */
  public float high() {
    return BFloat16.toFloat((short) (bits >> 16));
  }

  /** {@code this + other}. */
  public BFloat16Pair plus(BFloat16Pair other) {
    return fma(new BFloat16Pair(ONES), other);
  }

  /** {@code this - other}. */
  public BFloat16Pair minus(BFloat16Pair other) {
    return other.fma(new BFloat16Pair(ONES | SIGNS), this);
  }

  /** {@code this * other}. */
  public BFloat16Pair times(BFloat16Pair other) {
    return fma(other, new BFloat16Pair(SIGNS));
  }

  /** {@code this * factor + addend}. */
  public BFloat16Pair fma(BFloat16Pair factor, BFloat16Pair addend) {
    return fused(this, factor, addend);
  }

  @Ptx(value = "fma.rn.bf16x2 %0, %1, %2, %3;", memory = NONE, target = 80)
  private static BFloat16Pair fused(BFloat16Pair a, BFloat16Pair b, BFloat16Pair c) {
    return of(
        Pairs.fmaToOdd(a.low(), b.low(), c.low()), Pairs.fmaToOdd(a.high(), b.high(), c.high()));
  }
}
