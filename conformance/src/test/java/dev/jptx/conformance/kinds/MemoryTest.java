package dev.jptx.conformance.kinds;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.BFloat16Array;
import dev.jptx.BooleanArray;
import dev.jptx.ByteArray;
import dev.jptx.CharArray;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.HalfArray;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.LongArray;
import dev.jptx.ShortArray;
import dev.jptx.conformance.OnEveryDevice;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryTest extends OnEveryDevice<MemoryTestLauncher> {
  private static final int ALL_16_BITS = 1 << 16;

  MemoryTest() {
    super(MemoryTestLauncher::new);
  }

  @Kernel
  static void permute(int[] a) {
    int base = 3 * globalIdX();
    int x = a[base];
    int y = a[base + 1];
    int z = a[base + 2];
    a[base] = y;
    a[base + 1] = z;
    a[base + 2] = x;
  }

  @Test
  void elementsAreWrittenBackPermuted() {
    int[] a = {1, 2, 3, 4, 5, 6};
    kernels.permute(threads(2), a);
    assertThat(a).containsExactly(2, 3, 1, 5, 6, 4);
  }

  @Kernel
  static void oddBytes(byte[] bytes) {
    bytes[2 * globalIdX() + 1] = (byte) (-1 - globalIdX());
  }

  @Test
  void aStoredByteLeavesItsNeighbours() {
    byte[] bytes = {1, 2, 3, 4, 5};
    kernels.oddBytes(threads(2), bytes);
    assertThat(bytes).containsExactly(1, -1, 3, -2, 5);
  }

  @Kernel
  static void freshArrays(int trips, int[] out) {
    int id = globalIdX();
    for (int trip = 0; trip < trips; trip++) {
      int[] small = new int[4];
      int[] large = new int[300];
      small[(id + trip) & 3] += trip + 1;
      large[id + trip] += 5;
      out[id] = 7 * out[id] + small[0] + 2 * small[3] + large[id] + large[id + trip];
    }
    if (id % 3 == 0) {
      long[] onlyHere = new long[4];
      onlyHere[id & 3] = id;
      out[id] += (int) (onlyHere[1] - onlyHere[trips & 3]);
    }
  }

  @Test
  void aNewArrayIsZeroOnEveryTrip() {
    assertAgrees(new int[40], (k, out) -> k.freshArrays(threads(40), 6, out));
  }

  @Kernel
  static void everyType(
      BooleanArray z,
      ByteArray b,
      ShortArray s,
      CharArray c,
      IntArray i,
      LongArray l,
      FloatArray f,
      DoubleArray d,
      HalfArray h,
      BFloat16Array g) {
    z.set(1, !z.get(0));
    b.set(1, (byte) (b.get(0) / 3));
    s.set(1, (short) (s.get(0) / 3));
    c.set(1, (char) (c.get(0) / 3));
    i.set(1, i.get(0) / 3);
    l.set(1, l.get(0) / 3 + l.length());
    f.set(1, f.get(0) / 3);
    d.set(1, d.get(0) / 3);
    h.set(1, h.get(0) / 3);
    g.set(1, g.get(0) / 3);
  }

  @Test
  void allTenDeviceArraysThroughSlices() {
    List<?> arrays =
        assertResultsAgree(
            (on, k) -> {
              BooleanArray z = on.booleans(new boolean[] {true, false, false, false});
              ByteArray b = on.bytes(new byte[] {1, -100, 3, 4});
              ShortArray s = on.shorts(new short[] {1, -30000, 3, 4});
              CharArray c = on.chars(new char[] {1, 60000, 3, 4});
              IntArray i = on.ints(new int[] {1, -2_000_000_000, 3, 4});
              LongArray l = on.longs(new long[] {1, Long.MIN_VALUE, 3, 4});
              FloatArray f = on.floats(new float[] {1, -10, 3, 4});
              DoubleArray d = on.doubles(new double[] {1, -10, 3, 4});
              HalfArray h = on.halves(new float[] {1, -10, 3, 4});
              BFloat16Array g = on.bfloat16s(new float[] {1, -10, 3, 4});
              k.everyType(
                  ONE,
                  z.slice(1, 2),
                  b.slice(1, 2),
                  s.slice(1, 2),
                  c.slice(1, 2),
                  i.slice(1, 2),
                  l.slice(1, 2),
                  f.slice(1, 2),
                  d.slice(1, 2),
                  h.slice(1, 2),
                  g.slice(1, 2));
              return Stream.<DeviceArray<?>>of(z, b, s, c, i, l, f, d, h, g)
                  .map(DeviceArray::toArray)
                  .toList();
            });
    assertThat(arrays.get(3)).isEqualTo(new char[] {1, 60000, 20000, 4});
    assertThat(arrays.get(9)).isEqualTo(new float[] {1, -10, -3.328125f, 4});
  }

  /** Widens every bit pattern, then narrows values on and around the tie with its neighbour. */
  @Kernel
  static void narrowFloats(HalfArray h, BFloat16Array g, float[] widened) {
    int id = globalIdX();
    int row = 3 * id;
    h.setBits(row, (short) id);
    g.setBits(row, (short) id);
    h.setBits(row + 1, (short) (h.getBits(row) + 1));
    widened[2 * id] = h.get(row);
    widened[2 * id + 1] = g.get(row);
    float halfTie = (id & 0x7FFF) == 0x7BFF ? 65520 : (h.get(row) + h.get(row + 1)) / 2;
    for (int step = -1; step <= 1; step++) {
      h.set(row + 1 + step, Float.intBitsToFloat(Float.floatToIntBits(halfTie) + step));
      g.set(row + 1 + step, Float.intBitsToFloat((id << 16) + 0x8000 + step));
    }
  }

  @Test
  void sixteenBitFloatsWidenExactlyAndRoundToEven() {
    assertResultsAgree(
        (on, k) -> {
          HalfArray h = on.halves(3 * ALL_16_BITS);
          BFloat16Array g = on.bfloat16s(3 * ALL_16_BITS);
          float[] widened = new float[2 * ALL_16_BITS];
          k.narrowFloats(threads(ALL_16_BITS), h, g, widened);
          return List.of(widened, h.toArray(), g.toArray());
        });
  }
}
