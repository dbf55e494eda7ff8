package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.sharedBytes;
import static dev.jptx.Gpu.threadIdxX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.PackedBytes;
import dev.jptx.conformance.Ptx;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Sums of products of bytes, which become {@code dp4a}. */
@SuppressWarnings({"NarrowCalculation", "OperatorPrecedence"}) // As users write them.
class DotProductsTest extends AtEveryEntry<DotProductsTestLauncher> {
  DotProductsTest() {
    super(DotProductsTestLauncher::new);
  }

  /** Half of them are extremes. */
  private static ByteArray bytes(Device on, int length, int seed) {
    byte[] extremes = {-128, -1, 0, 127};
    byte[] values = new byte[length];
    Random random = new Random(seed);
    for (int i = 0; i < length; i++) {
      values[i] = random.nextBoolean() ? extremes[random.nextInt(4)] : (byte) random.nextInt();
    }
    return on.bytes(values);
  }

  private static long dotProducts(String kernel) {
    return Ptx.of(DotProductsTest.class, kernel).mnemonics().stream()
        .filter(mnemonic -> mnemonic.startsWith("dp4a"))
        .count();
  }

  @Kernel
  static void inLoops(byte[] a, byte[] b, int n, long[] out) {
    int signed = Integer.MAX_VALUE; // It wraps.
    long mixed = 0;
    for (int i = 0; i < n; i++) {
      signed += a[i] * b[i];
    }
    for (int i = 0; i < n; i++) {
      mixed += (a[i] & 0xFF) * b[i];
    }
    int nibbles = 0;
    for (int i = 0; i < n; i++) {
      nibbles += ((a[i] & 15) - 8) * b[i] + (a[i] >> 4) * b[n + i];
    }
    out[0] = signed;
    out[1] = mixed;
    out[2] = nibbles;
  }

  @Test
  void loopsOfAnyLengthAndAlignmentAgree() {
    for (int n : new int[] {0, 3, 4, 16, 39, 64}) {
      for (int from : new int[] {0, 2, 1}) {
        assertAgreesIn(
            from == 0 && n % 16 == 0 && n > 0 ? WIDE : ANY,
            (on, k) -> {
              long[] out = new long[3];
              k.inLoops(
                  ONE, bytes(on, 70, n).slice(from, n), bytes(on, 2 * n, 1), n, on.borrow(out));
              return out;
            });
      }
    }
    assertThat(dotProducts("inLoops")).isGreaterThanOrEqualTo(4 + 1 + 1 + 1 + 4);
  }

  @Kernel
  static void distancesAndLongFactors(byte[] a, byte[] b, int n, long[] out) {
    int distance = 0;
    int negative = 0;
    long wide = 0;
    for (int i = 0; i < n; i++) {
      int difference = a[i] - (b[i] & 0xFF);
      distance += difference * difference;
      negative -= a[i] * b[i] - a[i];
      wide += (long) a[i] * b[i] - (a[i] & 0xFFL) * (b[i] & 15L);
    }
    out[0] = distance;
    out[1] = negative;
    out[2] = wide;
  }

  @Test
  void differencesAndLongFactorsAgree() {
    for (int n : new int[] {3, 39, 64}) {
      assertAgreesIn(
          n == 64 ? WIDE : ANY,
          (on, k) -> {
            long[] out = new long[3];
            k.distancesAndLongFactors(ONE, bytes(on, n, 2), bytes(on, n, 3), n, on.borrow(out));
            return out;
          });
    }
    assertThat(dotProducts("distancesAndLongFactors")).isGreaterThanOrEqualTo(3 + 1 + 1 + 1);
  }

  /** Each sum is one or more groups of four, from words, half-aligned bytes or shared memory. */
  @Kernel(block = 32)
  static void ofEveryShape(ByteArray blocks, int[] words, long[] out) {
    int t = threadIdxX();
    ByteArray block = blocks.slice(18 * t, 18);
    byte[] tile = sharedBytes(128);
    for (int i = 0; i < 4; i++) {
      tile[4 * t + i] = block.get(i);
    }
    barrier();
    int v = words[t];
    int w = words[t + 32];
    int[] sums = new int[12];
    long wide = 0;
    for (int i = 0; i < 4; i++) {
      int x = block.get(2 + i);
      int y = (byte) (v >> 8 * i);
      sums[0] += (x & 0xFF) * (v >>> 8 * i & 0xFF);
      sums[1] += ((x & 0xF0) >> 4) * y + (x & 15) * (byte) (w >> 8 * (3 - i));
      sums[2] += (x << 28 >> 28) * ((w >>> 8 * i + 2 & 7) - 3);
      sums[3] += ((x & 0xFF) - 128) * (y + 127);
      sums[4] += x * (3 * i - 5) + (y & 0xFF) * (200 + i);
      sums[5] += (v >> 4 * i & 15) * y + (v >> 4 * i + 16 & 15) * (byte) (w >> 8 * i);
      sums[6] += tile[124 - 4 * t + i] * y;
      sums[7] += block.get(7 + i) * y + (x >>> 4) * y + (x >> 6 & 15) * y;
      sums[8] += (x & 0xFF) + y;
      wide += (x & 0xFF) * (y & 0xFF);
    }
    sums[9] = PackedBytes.dp4a(v, w, t) + PackedBytes.dp4a(0x80FF017F, 0x7F80FF80, 1);
    sums[10] = PackedBytes.dp4aUnsigned(v, w, -t) + PackedBytes.dp4aUnsigned(-1, -2, 1);
    sums[11] = PackedBytes.dp4aUnsignedSigned(v, w, v) + PackedBytes.dp4aUnsignedSigned(-1, -2, 1);
    for (int i = 0; i < sums.length; i++) {
      out[32 * i + t] = sums[i] + wide;
    }
  }

  @Test
  void masksShiftsBiasesAndOrdersAgree() {
    for (int seed = 0; seed < 4; seed++) {
      int each = seed;
      assertAgreesIn(
          WIDE,
          (on, k) -> {
            long[] out = new long[32 * 12];
            k.ofEveryShape(
                Grid.blocks(1),
                bytes(on, 18 * 32, each),
                on.ints(bytes(on, 256, ~each).asInts().toArray()),
                on.borrow(out));
            return out;
          });
    }
    assertThat(dotProducts("ofEveryShape")).isGreaterThanOrEqualTo(20);
  }
}
