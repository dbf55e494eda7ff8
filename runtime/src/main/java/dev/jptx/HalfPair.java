package dev.jptx;

import static dev.jptx.Ptx.Memory.NONE;

import dev.jptx.runtime.intrinsic.Pairs;
import dev.jptx.runtime.intrinsic.Vectors;

/**
 * Two float16 values in one register. An operation works on both at once, and rounds once, to
 * nearest with ties to even.
 *
 * @param bits the low value in the low 16 bits
 */
public record HalfPair(int bits) {

  /** Rounds two values. */
  @Ptx(
      value =
          """
      .reg .b16 low, high;
      cvt.rn.f16.f32 low, %1;
      cvt.rn.f16.f32 high, %2;
      mov.b32 %0, {low, high};""",
      memory = NONE)
  public static HalfPair of(float low, float high) {
    return new HalfPair(Pairs.pack(Half.fromFloat(low), Half.fromFloat(high)));
  }

  /** Reads two elements, of which the first must be aligned to 4 bytes. */
  public static HalfPair load(HalfArray array, long index) {
    return new HalfPair(Vectors.loadWord(array, index));
  }

  /** Writes two elements, of which the first must be aligned to 4 bytes. */
  public void store(HalfArray array, long index) {
    Vectors.storeWord(array, index, bits);
  }

  /** The first value. */
  public float low() {
    return Half.toFloat((short) bits);
  }

  /** The second value. */
  public float high() {
    return Half.toFloat((short) (bits >> 16));
  }

  /** {@code this + other}. */
  public HalfPair plus(HalfPair other) {
    return add(this, other);
  }

  /** {@code this - other}. */
  public HalfPair minus(HalfPair other) {
    return subtract(this, other);
  }

  /** {@code this * other}. */
  public HalfPair times(HalfPair other) {
    return multiply(this, other);
  }

  /** {@code this * factor + addend}. */
  public HalfPair fma(HalfPair factor, HalfPair addend) {
    return fused(this, factor, addend);
  }

  @Ptx(value = "add.rn.f16x2 %0, %1, %2;", memory = NONE)
  private static HalfPair add(HalfPair a, HalfPair b) {
    return of(a.low() + b.low(), a.high() + b.high());
  }

  @Ptx(value = "sub.rn.f16x2 %0, %1, %2;", memory = NONE)
  private static HalfPair subtract(HalfPair a, HalfPair b) {
    return of(a.low() - b.low(), a.high() - b.high());
  }

  @Ptx(value = "mul.rn.f16x2 %0, %1, %2;", memory = NONE)
  private static HalfPair multiply(HalfPair a, HalfPair b) {
    return of(a.low() * b.low(), a.high() * b.high());
  }

  @Ptx(value = "fma.rn.f16x2 %0, %1, %2, %3;", memory = NONE)
  private static HalfPair fused(HalfPair a, HalfPair b, HalfPair c) {
    return of(
        Pairs.fmaToOdd(a.low(), b.low(), c.low()), Pairs.fmaToOdd(a.high(), b.high(), c.high()));
  }
}
