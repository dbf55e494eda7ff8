package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.dynamicSharedByteArray;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.sharedByteArray;
import static dev.jptx.Gpu.threadIdxX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.Atomics;
import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.Float4;
import dev.jptx.FloatArray;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.Ptx;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A {@code ByteArray}'s wider accesses, and slices and views that a kernel takes. */
@SuppressWarnings("NarrowCalculation") // Indices of both types are to be tested.
class PackedDataTest extends AtEveryEntry<PackedDataTestLauncher> {
  PackedDataTest() {
    super(PackedDataTestLauncher::new);
  }

  /** None is above 0x7B, so no float of any width is NaN. */
  private static ByteArray numbers(Device on, int length) {
    byte[] values = new byte[length];
    new Random(length).nextBytes(values);
    for (int i = 0; i < length; i++) {
      values[i] &= (byte) 0xFB;
    }
    return on.bytes(values);
  }

  @Kernel
  static void atEveryRemainder(ByteArray in, int from, ByteArray out, int to, long[] read) {
    for (int k = 0; k < 8; k++) {
      read[k] = in.getLong(from + k) + 3L * in.getInt(from + k) + 5L * in.getShort(from + k);
      out.setLong(to + 17 * k, 0x8182_8384_8586_8788L + from);
      out.setInt(to + 17 * k + 8, 0x9192_9394 + from);
      out.setShort(to + 17 * k + 13, (short) (0xA1A2 + from));
    }
    out.setFloat(to + 137, in.getHalf(from + 1) + in.getBFloat16(from + 2));
    out.setDouble(to + 142, in.getFloat(from + 3));
    out.setHalf(to + 151, (float) in.getDouble(from + 5));
    out.setBFloat16(to + 154, in.getHalf(from));
  }

  @Test
  void numbersLieAtAnyByte() {
    int[][] starts = {{0, 0}, {16, 32}, {1, 0}, {2, 4}, {0, 7}, {33, 44}};
    for (int[] start : starts) {
      assertAgreesIn(
          (start[0] | start[1]) % 16 == 0 ? WIDE : FAST,
          (on, k) -> {
            ByteArray out = numbers(on, 200);
            long[] read = new long[8];
            k.atEveryRemainder(ONE, numbers(on, 48), start[0], out, start[1], on.borrow(read));
            return List.of(out.toArray(), read);
          });
    }
  }

  @Test
  void everyByteMustLieInTheArray() {
    int[][] starts = {{-1, 0}, {34, 0}, {41, 0}, {48, 0}, {0, 45}, {0, -8}};
    for (int[] start : starts) {
      assertFailsIn(
          GENERAL,
          (on, k) ->
              k.atEveryRemainder(
                  ONE, numbers(on, 48), start[0], numbers(on, 200), start[1], on.longs(8)));
    }
  }

  /** A block of 34 bytes starts at a multiple of 2, and its fields are checked by the slice. */
  @Kernel
  static void ofBlocks(ByteArray blocks, long[] out) {
    int i = globalIdX();
    if (i < out.length) {
      ByteArray block = blocks.slice(34L * i, 34);
      out[i] = block.getInt(2) ^ block.getLong(25) ^ block.getShort(0);
    }
  }

  @Test
  void halfAlignedBlocksAreReadInHalves() {
    int n = filling() + 1;
    for (int from : new int[] {0, 2, 1}) {
      assertAgreesIn(
          from == 0 ? WIDE : FAST_OR_WIDE,
          (on, k) -> {
            long[] out = new long[n];
            k.ofBlocks(
                Grid.covering(n), numbers(on, 34 * n + 2).slice(from, 34L * n), on.borrow(out));
            return out;
          });
    }
    assertThat(Ptx.of(PackedDataTest.class, "ofBlocks").mnemonics()).contains("ld.global.nc.u16");
    assertFailsIn(GENERAL, (on, k) -> k.ofBlocks(threads(3), numbers(on, 3 * 34 - 1), on.longs(3)));
  }

  /** Every access may touch what another has just written, through another name. */
  @Kernel
  static void aliased(ByteArray all, ByteArray other, int from, int length, int trips) {
    ByteArray part = all.slice(from, length);
    IntArray ints = all.asInts();
    ByteArray rest = part;
    for (int k = 0; k < trips; k++) {
      ints.set(2, ints.get(2) + part.get(k) + 1);
      part.setInt(k + 1, part.getInt(k) * 3 + ints.get(2));
      all.asLongs().set(1, all.asLongs().get(1) ^ rest.getShort(1));
      other.set(k, (byte) (all.get(9) + ints.slice(1, 3).get(1)));
      rest = rest.slice(2, rest.length() - 2);
    }
    int before = ints.get(5);
    part.set(0, (byte) 77);
    all.asShorts().set(11, (short) (before + all.getInt(20)));
    Float4.load(all.asFloats(), 4).store(other.asFloats(), 4);
    ints.set(0, ints.get(5) + (int) (rest.length() + all.asDoubles().length()));
  }

  @Test
  void slicesAndViewsAliasTheirArray() {
    for (int from = 0; from <= 24; from += from < 12 ? 1 : 4) {
      for (int otherFrom : new int[] {64, 0, 16}) {
        int start = from;
        assertAgreesIn(
            ANY,
            (on, k) -> {
              ByteArray all = numbers(on, 128);
              k.aliased(ONE, all.slice(0, 63), all.slice(otherFrom, 32), start, 30, 9);
              return all.toArray();
            });
      }
    }
  }

  @Test
  void aSliceLiesInItsArrayAndBoundsItsOwnIndices() {
    int[][] cases = {{-1, 4}, {0, -1}, {60, 4}, {64, 0}, {Integer.MAX_VALUE, 2}, {63, 0}, {8, 12}};
    for (int[] slice : cases) {
      assertFailsIn(
          ANY, (on, k) -> k.aliased(ONE, numbers(on, 63), numbers(on, 32), slice[0], slice[1], 9));
    }
  }

  @Test
  void aVectorOfAnUnwrittenArrayIsReadOnly() {
    assertThat(Ptx.of(PackedDataTest.class, "vectors").mnemonics()).contains("ld.global.nc.v4.b32");
    for (int to : new int[] {32, 16, 0}) {
      assertAgreesIn(
          to == 32 ? WIDE : GENERAL,
          (on, k) -> {
            ByteArray all = numbers(on, 64);
            k.vectors(ONE, all.slice(0, 32), all.slice(to, 32).asFloats());
            return all.toArray();
          });
    }
  }

  @Kernel
  static void vectors(ByteArray in, FloatArray out) {
    Float4.load(in.asFloats(), 0).store(out, 0);
    Float4.load(in.asFloats(), 4).store(out, 4);
  }

  @Test
  void aViewMustBeAligned() {
    for (int from : new int[] {1, 2, 4, 8}) {
      assertFailsIn(
          ANY,
          (on, k) -> k.aliased(ONE, numbers(on, 80).slice(from, 63), numbers(on, 32), 0, 9, 1));
    }
  }

  @Kernel(block = 32)
  static void inSharedMemory(ByteArray in, int skipped, long[] out) {
    int t = threadIdxX();
    ByteArray tile = sharedByteArray(256);
    ByteArray dynamic = dynamicSharedByteArray(skipped);
    IntArray counts = dynamicSharedByteArray(16).asInts();
    tile.asLongs().set(t, in.getLong(8 * t));
    if (t < 4) {
      counts.set(t, 0);
    }
    barrier();
    ByteArray rest = tile;
    for (int k = 0; k < skipped; k++) {
      rest = rest.slice(1, rest.length() - 1);
    }
    Atomics.add(counts, t & 3, rest.getInt(3 * t) + tile.slice(128, 128).asInts().get(t));
    barrier();
    out[t] = counts.get(t & 3) + tile.getLong(6 * t) + tile.getInt(4 * t) + dynamic.length();
  }

  @Test
  void sharedBytesHaveAllOfThatToo() {
    Grid grid = Grid.blocks(1).sharedBytes(32);
    assertAgreesIn(
        ANY,
        (on, k) -> {
          long[] out = new long[32];
          k.inSharedMemory(grid, numbers(on, 256), 4, on.borrow(out));
          return out;
        });
  }

  @Kernel
  static void pastTwoGigabytes(ByteArray all, int index, long[] out) {
    all.setLong(index, 0x0102_0304_0506_0708L);
    out[0] = all.slice(1, 1L << 32).getInt(index);
    out[1] = all.asInts().get(1L << 29);
  }

  @Test
  void anIntIndexMayEndPastTheLargestInt() {
    assumeTrue(kind != DeviceKind.CUDA || onHardware(), "the test libcuda has too little memory");
    long[] out = new long[2];
    ByteArray all = huge(device::bytes, (1L << 32) + 1);
    kernels.pastTwoGigabytes(ONE, all, Integer.MAX_VALUE - 1, device.borrow(out));
    assertThat(out).containsExactly(0x0405_0607, 0x0304_0506);
  }
}
