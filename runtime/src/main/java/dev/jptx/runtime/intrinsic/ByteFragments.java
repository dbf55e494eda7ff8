package dev.jptx.runtime.intrinsic;

import static dev.jptx.Float8.E4M3;
import static dev.jptx.Float8.E5M2;
import static dev.jptx.Mma.Int8.SIGNED;
import static dev.jptx.Mma.Int8.UNSIGNED;
import static dev.jptx.Ptx.Lanes.TOGETHER;
import static dev.jptx.Ptx.Memory.NONE;
import static dev.jptx.runtime.intrinsic.Fragments.OPERANDS;

import dev.jptx.ByteArray;
import dev.jptx.Float8;
import dev.jptx.Int4;
import dev.jptx.Mma;
import dev.jptx.Mma.Accumulator;
import dev.jptx.Mma.ByteA;
import dev.jptx.Mma.ByteB;
import dev.jptx.Mma.Int8;
import dev.jptx.Mma.IntAccumulator;
import dev.jptx.Ptx;
import dev.jptx.TileLayout;
import dev.jptx.Warp;
import java.util.function.ToDoubleFunction;

/**
 * As {@link Fragments}, for matrices of bytes. A register of each lane together hold 8×16 of A, or
 * of B transposed. No instruction transposes bytes as it loads them.
 */
public final class ByteFragments {
  private static final String SHAPE = "mma.sync.aligned.m16n8k32.row.col.";
  private static final int RUN = 16;

  private ByteFragments() {}

  public static ByteA loadA(ByteArray tile, TileLayout layout, int row, int column) {
    if (!layout.isRowMajor()) {
      return new ByteA(
          gather(tile, layout, row, column),
          gather(tile, layout, row + 8, column),
          gather(tile, layout, row, column + RUN),
          gather(tile, layout, row + 8, column + RUN));
    }
    int lane = Warp.lane();
    Int4 a = Fragments.four(tile, layout.index(row + (lane & 15), column + (lane & RUN)));
    return new ByteA(a.x(), a.y(), a.z(), a.w());
  }

  public static ByteB[] loadB(ByteArray tile, TileLayout layout, int row, int column, int count) {
    ByteB[] fragments = new ByteB[count];
    if (layout.isRowMajor()) {
      TileLayout across = layout.transposed();
      for (int i = 0; i < count; i++) {
        int line = column + i * Mma.N;
        fragments[i] =
            new ByteB(gather(tile, across, line, row), gather(tile, across, line, row + RUN));
      }
      return fragments;
    }
    int lane = Warp.lane();
    int runRow = row + (lane & 8) * 2;
    int runColumn = column + (lane & 7);
    for (int i = 0; i + 1 < count; i += 2) {
      Int4 both = Fragments.four(tile, layout.index(runRow, runColumn + (i + (lane >> 4)) * Mma.N));
      fragments[i] = new ByteB(both.x(), both.y());
      fragments[i + 1] = new ByteB(both.z(), both.w());
    }
    if (count % 2 != 0) {
      Fragments.Two last =
          Fragments.two(tile, layout.index(runRow, runColumn + (count - 1) * Mma.N));
      fragments[count - 1] = new ByteB(last.first(), last.second());
    }
    return fragments;
  }

  /** The lane's four bytes of the 8×16 matrix at this place. */
  private static int gather(ByteArray tile, TileLayout layout, int row, int column) {
    int word = 0;
    for (int i = 0; i < 4; i++) {
      int index = layout.index(row + Fragments.row(), column + 2 * Fragments.column() + i);
      word |= (tile.get(index) & 0xFF) << (8 * i);
    }
    return word;
  }

  public static IntAccumulator multiply(ByteA a, Int8 ofA, ByteB b, Int8 ofB, IntAccumulator c) {
    if (ofA.equals(SIGNED)) {
      return ofB.equals(SIGNED) ? signedBySigned(a, b, c) : signedByUnsigned(a, b, c);
    }
    return ofB.equals(SIGNED) ? unsignedBySigned(a, b, c) : unsignedByUnsigned(a, b, c);
  }

  public static Accumulator multiply(ByteA a, Float8 ofA, ByteB b, Float8 ofB, Accumulator c) {
    if (ofA.equals(E4M3)) {
      return ofB.equals(E4M3) ? e4m3ByE4M3(a, b, c) : e4m3ByE5M2(a, b, c);
    }
    return ofB.equals(E4M3) ? e5m2ByE4M3(a, b, c) : e5m2ByE5M2(a, b, c);
  }

  @Ptx(value = SHAPE + "s32.s8.s8.s32" + OPERANDS, memory = NONE, lanes = TOGETHER, target = 80)
  private static IntAccumulator signedBySigned(ByteA a, ByteB b, IntAccumulator c) {
    return onJvm(a, SIGNED, b, SIGNED, c);
  }

  @Ptx(value = SHAPE + "s32.s8.u8.s32" + OPERANDS, memory = NONE, lanes = TOGETHER, target = 80)
  private static IntAccumulator signedByUnsigned(ByteA a, ByteB b, IntAccumulator c) {
    return onJvm(a, SIGNED, b, UNSIGNED, c);
  }

  @Ptx(value = SHAPE + "s32.u8.s8.s32" + OPERANDS, memory = NONE, lanes = TOGETHER, target = 80)
  private static IntAccumulator unsignedBySigned(ByteA a, ByteB b, IntAccumulator c) {
    return onJvm(a, UNSIGNED, b, SIGNED, c);
  }

  @Ptx(value = SHAPE + "s32.u8.u8.s32" + OPERANDS, memory = NONE, lanes = TOGETHER, target = 80)
  private static IntAccumulator unsignedByUnsigned(ByteA a, ByteB b, IntAccumulator c) {
    return onJvm(a, UNSIGNED, b, UNSIGNED, c);
  }

  @Ptx(
      value = SHAPE + "f32.e4m3.e4m3.f32" + OPERANDS,
      memory = NONE,
      lanes = TOGETHER,
      target = 89,
      version = 84)
  private static Accumulator e4m3ByE4M3(ByteA a, ByteB b, Accumulator c) {
    return onJvm(a, E4M3, b, E4M3, c);
  }

  @Ptx(
      value = SHAPE + "f32.e4m3.e5m2.f32" + OPERANDS,
      memory = NONE,
      lanes = TOGETHER,
      target = 89,
      version = 84)
  private static Accumulator e4m3ByE5M2(ByteA a, ByteB b, Accumulator c) {
    return onJvm(a, E4M3, b, E5M2, c);
  }

  @Ptx(
      value = SHAPE + "f32.e5m2.e4m3.f32" + OPERANDS,
      memory = NONE,
      lanes = TOGETHER,
      target = 89,
      version = 84)
  private static Accumulator e5m2ByE4M3(ByteA a, ByteB b, Accumulator c) {
    return onJvm(a, E5M2, b, E4M3, c);
  }

  @Ptx(
      value = SHAPE + "f32.e5m2.e5m2.f32" + OPERANDS,
      memory = NONE,
      lanes = TOGETHER,
      target = 89,
      version = 84)
  private static Accumulator e5m2ByE5M2(ByteA a, ByteB b, Accumulator c) {
    return onJvm(a, E5M2, b, E5M2, c);
  }

  /** A double holds these sums exactly. */
  private static IntAccumulator onJvm(ByteA a, Int8 ofA, ByteB b, Int8 ofB, IntAccumulator c) {
    double[] own = elements(a, bits -> valueOf(bits, ofA), b, bits -> valueOf(bits, ofB));
    double[] sums = Fragments.sums(own, 0, 0, 0, 0);
    return new IntAccumulator(
        c.topLeft() + (int) sums[0],
        c.topRight() + (int) sums[1],
        c.bottomLeft() + (int) sums[2],
        c.bottomRight() + (int) sums[3]);
  }

  private static Accumulator onJvm(ByteA a, Float8 ofA, ByteB b, Float8 ofB, Accumulator c) {
    return Fragments.multiply(elements(a, ofA::toFloat, b, ofB::toFloat), c);
  }

  private static int valueOf(byte bits, Int8 type) {
    return type == SIGNED ? bits : Byte.toUnsignedInt(bits);
  }

  /** The lane's elements of A's upper row, A's lower row, and B's column. */
  private static double[] elements(
      ByteA a, ToDoubleFunction<Byte> inA, ByteB b, ToDoubleFunction<Byte> inB) {
    int[] words = {a.topLeft(), a.topRight(), a.bottomLeft(), a.bottomRight(), b.top(), b.bottom()};
    double[] elements = new double[4 * words.length];
    for (int i = 0; i < elements.length; i++) {
      elements[i] = (i < 16 ? inA : inB).applyAsDouble((byte) (words[i / 4] >> (i % 4 * 8)));
    }
    return elements;
  }
}
