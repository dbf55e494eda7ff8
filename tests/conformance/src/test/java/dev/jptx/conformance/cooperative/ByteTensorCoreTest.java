package dev.jptx.conformance.cooperative;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.sharedByteArray;
import static dev.jptx.Gpu.threadIdxX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.ByteArray;
import dev.jptx.Float8;
import dev.jptx.Grid;
import dev.jptx.HalfPair;
import dev.jptx.Kernel;
import dev.jptx.Mma;
import dev.jptx.Mma.Accumulator;
import dev.jptx.Mma.ByteB;
import dev.jptx.Mma.Int8;
import dev.jptx.Mma.IntAccumulator;
import dev.jptx.TileLayout;
import dev.jptx.conformance.OnEveryDevice;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** Products of 8-bit integers and floats against the plain product, and 8-bit floats' bits. */
class ByteTensorCoreTest extends OnEveryDevice<ByteTensorCoreTestLauncher> {
  private static final int ROWS = Mma.M;
  private static final int DEPTH = 2 * Mma.BYTE_K;
  private static final int COLUMNS = 3 * Mma.N;
  private static final Grid WARP = Grid.blocks(1);

  ByteTensorCoreTest() {
    super(ByteTensorCoreTestLauncher::new);
  }

  private void assumeCapability(int least) {
    assumeTrue(device.gpu().map(gpu -> gpu.capability() >= least).orElse(true), "an older GPU");
  }

  private static ByteArray tile(byte[] matrix, int columns, TileLayout layout) {
    ByteArray tile = sharedByteArray(2048);
    for (int i = threadIdxX(); i < matrix.length; i += 32) {
      tile.set(layout.index(i / columns, i % columns), matrix[i]);
    }
    barrier();
    return tile;
  }

  private static void multiply(
      byte[] a, TileLayout inA, Int8 ofA, byte[] b, TileLayout inB, Int8 ofB, int[] c) {
    ByteArray aTile = tile(a, DEPTH, inA);
    ByteArray bTile = tile(b, COLUMNS, inB);
    IntAccumulator[] sums = new IntAccumulator[COLUMNS / Mma.N];
    for (int j = 0; j < sums.length; j++) {
      int left = j * Mma.N;
      sums[j] = IntAccumulator.of((row, column) -> c[row * COLUMNS + left + column]);
    }
    for (int k = 0; k < DEPTH; k += Mma.BYTE_K) {
      ByteB[] bs = Mma.loadB(bTile, inB, k, 0, sums.length);
      for (int j = 0; j < sums.length; j++) {
        sums[j] = sums[j].plusProduct(Mma.loadA(aTile, inA, 0, k), ofA, bs[j], ofB);
      }
    }
    for (int j = 0; j < sums.length; j++) {
      sums[j].store(c, TileLayout.rowMajor(COLUMNS), 0, j * Mma.N);
    }
  }

  @Kernel(block = 32)
  static void integers(byte[] a, Int8 ofA, byte[] b, Int8 ofB, int[] c) {
    TileLayout swizzled = TileLayout.swizzledBytes(DEPTH);
    multiply(a, swizzled, ofA, b, swizzled.transposed(), ofB, c);
  }

  @Kernel(block = 32)
  static void storedAcross(byte[] a, byte[] b, int[] c) {
    TileLayout padded = TileLayout.rowMajor(COLUMNS + 1);
    multiply(a, padded.transposed(), Int8.SIGNED, b, padded, Int8.SIGNED, c);
  }

  private static double product(IntToDoubleFunction a, IntToDoubleFunction b, int element) {
    double sum = 0;
    for (int k = 0; k < DEPTH; k++) {
      sum +=
          a.applyAsDouble(element / COLUMNS * DEPTH + k)
              * b.applyAsDouble(k * COLUMNS + element % COLUMNS);
    }
    return sum;
  }

  private static IntToDoubleFunction valuesOf(byte[] matrix, Int8 type) {
    return i -> type == Int8.SIGNED ? matrix[i] : matrix[i] & 0xFF;
  }

  @Test
  void productsOfIntegersAreExactAndWrap() {
    assumeCapability(80);
    Random random = new Random(1);
    byte[] a = new byte[ROWS * DEPTH];
    byte[] b = new byte[DEPTH * COLUMNS];
    random.nextBytes(a);
    random.nextBytes(b);
    for (Int8 ofA : Int8.values()) {
      for (Int8 ofB : Int8.values()) {
        int[] start = random.ints(ROWS * COLUMNS, 0, 9).map(n -> Integer.MAX_VALUE - n).toArray();
        int[] expected = new int[start.length];
        Arrays.setAll(
            expected, i -> start[i] + (int) product(valuesOf(a, ofA), valuesOf(b, ofB), i));
        int[] c = start.clone();
        kernels.integers(WARP, a, ofA, b, ofB, c);
        assertThat(c).as("%s by %s", ofA, ofB).isEqualTo(expected);
        if (ofA == Int8.SIGNED && ofB == Int8.SIGNED) {
          kernels.storedAcross(WARP, a, b, start);
          assertThat(start).isEqualTo(expected);
        }
      }
    }
  }

  @Kernel(block = 32)
  static void floats(byte[] a, Float8 ofA, byte[] b, Float8 ofB, float[] c) {
    TileLayout inA = TileLayout.rowMajor(DEPTH + 16);
    TileLayout inB = inA.transposed();
    ByteArray aTile = tile(a, DEPTH, inA);
    ByteArray bTile = tile(b, COLUMNS, inB);
    for (int column = 0; column < COLUMNS; column += Mma.N) {
      Accumulator sum = Accumulator.zero();
      for (int k = 0; k < DEPTH; k += Mma.BYTE_K) {
        sum =
            sum.plusProduct(
                Mma.loadA(aTile, inA, 0, k), ofA, Mma.loadB(bTile, inB, k, column), ofB);
      }
      sum.store(c, TileLayout.rowMajor(COLUMNS), 0, column);
    }
  }

  /** Their sums are exact in any order, and in the 14 bits that some tensor cores keep. */
  private static byte[] smallWholeNumbers(Float8 format, int count, Random random) {
    byte[] bits = new byte[count];
    for (int i = 0; i < count; i++) {
      bits[i] = format.fromFloat(random.nextInt(-7, 8));
    }
    return bits;
  }

  @Test
  void productsOfFloatsTakeEachMatrixInItsOwnFormat() {
    assumeCapability(89);
    Random random = new Random(2);
    for (Float8 ofA : Float8.values()) {
      for (Float8 ofB : Float8.values()) {
        byte[] a = smallWholeNumbers(ofA, ROWS * DEPTH, random);
        byte[] b = smallWholeNumbers(ofB, DEPTH * COLUMNS, random);
        float[] c = new float[ROWS * COLUMNS];
        kernels.floats(WARP, a, ofA, b, ofB, c);
        for (int i = 0; i < c.length; i++) {
          assertThat((double) c[i])
              .isEqualTo(product(j -> ofA.toFloat(a[j]), j -> ofB.toFloat(b[j]), i));
        }
      }
    }
  }

  /** By the instructions, and then by the code that runs on every GPU. */
  @Kernel
  static void convert(Float8 format, float[] values, int[] bits, float[] back) {
    int i = globalIdX();
    float x = values[i];
    bits[2 * i] = format.pack(x, 1, -x, 0.5f);
    bits[2 * i + 1] = format.fromFloat(x);
    HalfPair pair = format.toHalves(i);
    back[3 * i] = pair.low();
    back[3 * i + 1] = pair.high();
    back[3 * i + 2] = format.toFloat((byte) i);
  }

  @Test
  void everyValueAndEveryTieConvertsAsOnTheHost() {
    assumeCapability(89);
    for (Float8 format : Float8.values()) {
      float[] values = new float[1024];
      for (int i = 0; i < 256; i++) {
        float value = format.toFloat((byte) i);
        float tie = (value + format.toFloat((byte) (i + 1))) / 2;
        values[4 * i] = value;
        values[4 * i + 1] = tie;
        values[4 * i + 2] = Math.nextUp(tie);
        values[4 * i + 3] = Float.isNaN(tie) ? 1.1f * value : Math.nextDown(tie);
      }
      int[] bits = new int[2 * values.length];
      float[] back = new float[3 * values.length];
      kernels.convert(threads(values.length), format, values, bits, back);
      for (int i = 0; i < values.length; i++) {
        float x = values[i];
        float low = format.toFloat((byte) i);
        assertThat(Arrays.copyOfRange(bits, 2 * i, 2 * i + 2))
            .as("%s in %s", x, format)
            .containsExactly(format.pack(x, 1, -x, 0.5f), format.fromFloat(x));
        assertThat(Arrays.copyOfRange(back, 3 * i, 3 * i + 3))
            .isEqualTo(new float[] {low, format.toFloat((byte) (i >> 8)), low});
      }
    }
  }

  @Test
  void theFormatsHaveTheirPublishedValues() {
    assertThat(Float8.E4M3.toFloat((byte) 0x7E)).isEqualTo(448);
    assertThat(Float8.E4M3.toFloat((byte) 0x81)).isEqualTo(-0x1p-9f);
    assertThat(Float8.E4M3.fromFloat(Float.NEGATIVE_INFINITY)).isEqualTo((byte) 0xFE);
    assertThat(Float8.E5M2.toFloat((byte) 0x7B)).isEqualTo(57344);
    assertThat(Float8.E5M2.toFloat((byte) 0x7C)).isInfinite();
    assertThat(Float8.E5M2.fromFloat(0x1p-16f)).isEqualTo((byte) 1);
  }
}
