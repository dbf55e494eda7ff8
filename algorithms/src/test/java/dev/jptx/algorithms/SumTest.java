package dev.jptx.algorithms;

import static dev.jptx.Gpu.threadIdxX;
import static dev.jptx.algorithms.ElementType.call;
import static dev.jptx.algorithms.ElementType.download;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.LongArray;
import dev.jptx.Warp;
import dev.jptx.runtime.collective.LookBack;
import dev.jptx.runtime.collective.Monoid;
import dev.jptx.runtime.collective.SinglePassScan;
import dev.jptx.runtime.collective.WordCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SumTest extends OnOneDevice {
  private static final int TILE = new SinglePassScan<>(new NumberType.Int32()).tileLength();

  @ParameterizedTest
  @EnumSource
  void sumsAtAnySizeAndAlignment(ElementType type) {
    ElementType ofSum = type == ElementType.INT ? ElementType.LONG : type;
    List<Number> values = type.summable(40_003);
    DeviceArray<?> array = type.upload(device, values);
    for (int n : new int[] {0, 1, 257, 4096, 40_001}) {
      for (int from = 0; from < 2; from++) {
        assertThat(call(algorithms, "sum", array.slice(from, n)))
            .isEqualTo(values.subList(from, from + n).stream().reduce(ofSum.of(0), ofSum::plus));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void prefixSumsAtAnySizeAndAlignment(ElementType type) {
    for (int n : new int[] {0, 1, 13, TILE, 2 * TILE + 1}) {
      assertPrefixSums(type, n, 0, false);
      assertPrefixSums(type, n, n % 2, true);
    }
  }

  private static void assertPrefixSums(ElementType type, int n, int from, boolean exclusive) {
    List<Number> values = new ArrayList<>(type.summable(n + 2));
    DeviceArray<?> array = type.upload(device, values);
    call(algorithms, exclusive ? "exclusivePrefixSum" : "prefixSum", array.slice(from, n));
    Number sum = type.of(0);
    for (int i = from; i < from + n; i++) {
      Number next = type.plus(sum, values.get(i));
      values.set(i, exclusive ? sum : next);
      sum = next;
    }
    assertThat(download(array)).isEqualTo(values);
  }

  @Test
  void zerosInfinitiesAndNaNAreThoseOfALoop() {
    double infinity = Double.POSITIVE_INFINITY;
    double[] values = {-0.0, -0.0, infinity, 1, -infinity, 1};
    DoubleArray array = device.doubles(values);
    assertThat((Object) algorithms.sum(array.slice(0, 2))).isEqualTo(0.0);
    assertThat(algorithms.sum(array.slice(0, 4))).isEqualTo(infinity);
    assertThat(algorithms.sum(array)).isNaN();
    algorithms.exclusivePrefixSum(array);
    assertThat(array.toArray()).isEqualTo(new double[] {0, 0, 0, infinity, infinity, Double.NaN});
    array.copyFrom(values);
    algorithms.prefixSum(array);
    Arrays.parallelPrefix(values, Double::sum);
    assertThat(array.toArray()).isEqualTo(values);
  }

  @Test
  void roundingDependsOnNeitherTheDeviceNorTheAlignment() {
    double[] values = new SplittableRandom(1).doubles(TILE + 1001, -1, 1).toArray();
    DoubleArray shifted = device.doubles(values.length + 1L).slice(1, values.length);
    shifted.copyFrom(values);
    try (Device jvm = Device.jvm()) {
      DoubleArray whole = jvm.doubles(values);
      assertThat(algorithms.sum(shifted)).isEqualTo(new Algorithms(jvm).sum(whole));
      algorithms.prefixSum(shifted);
      new Algorithms(jvm).prefixSum(whole);
      assertThat(shifted.toArray()).isEqualTo(whole.toArray());
    }
  }

  /** Composes functions x -> a * x + b, with a in the upper half. That does not commute. */
  record Composition() implements Monoid<Integer>, WordCodec.OfInt {
    @Override
    public Integer identity() {
      return 1 << 16;
    }

    @Override
    public Integer combine(Integer earlier, Integer later) {
      int factor = later >>> 16;
      return (((earlier >>> 16) * factor) << 16) | (char) (earlier * factor + later);
    }

    @Override
    public boolean isExact() {
      return true;
    }
  }

  @Kernel(block = Warp.SIZE)
  static void lookBack(int tile, LongArray ofInts, LongArray ofFloats, int[] ints, float[] floats) {
    ints[threadIdxX()] = new LookBack<>(new Composition(), 1 << 16, ofInts).exchange(tile, 1);
    floats[threadIdxX()] =
        new LookBack<>(new NumberType.Float32(), 0f, ofFloats).exchange(tile, 1f);
  }

  /** The simulator seldom lets tiles lag, so this one starts amid made-up statuses. */
  @ParameterizedTest
  @ValueSource(ints = {0, 5, 11, 12, 43, 44, 75})
  void theLookBackGivesTheSameBitsHoweverManyTilesKnowTheirPrefix(int finished) {
    int tile = 75;
    SplittableRandom random = new SplittableRandom(1);
    long[] ofInts = new long[tile + 1];
    long[] ofFloats = new long[tile + 1];
    int composed = new Composition().identity();
    float floatSum = 0;
    for (int i = 0; i < tile; i++) {
      int total = random.nextInt() | 1 << 16;
      composed = new Composition().combine(composed, total);
      floatSum += (float) total;
      boolean prefix = i < finished && (i % 3 != 0 || i == finished - 1);
      long kind = (long) (prefix ? LookBack.PREFIX : LookBack.TOTAL) << 32;
      ofInts[i] = kind | Integer.toUnsignedLong(prefix ? composed : total);
      ofFloats[i] =
          kind | Integer.toUnsignedLong(Float.floatToRawIntBits(prefix ? floatSum : (float) total));
    }
    int[] ints = new int[Warp.SIZE];
    float[] floats = new float[Warp.SIZE];
    new SumTestLauncher(device).lookBack(Grid.blocks(1), tile, ofInts, ofFloats, ints, floats);
    assertThat(ints).containsOnly(composed);
    assertThat(floats).containsOnly(floatSum);
  }

  /** The array is sparse, and the launch starts at its last tile. */
  @Test
  void aPrefixSumReachesBeyondTheIndicesOfAnInt() {
    long start = 1L << 32;
    int tile = (int) (start / TILE);
    try (Device sparse = Device.fastSimulator()) {
      IntArray values = sparse.ints(start + 2);
      values.slice(start, 2).copyFrom(new int[] {3, 4});
      LongArray statuses = sparse.longs(tile + 2L);
      statuses
          .slice(tile - Warp.SIZE, Warp.SIZE)
          .copyFrom(
              LongStream.generate(() -> (long) LookBack.PREFIX << 32 | 10)
                  .limit(Warp.SIZE)
                  .toArray());
      statuses.set(tile + 1L, tile);
      new PrefixSumLauncher(sparse).scanInts(Grid.blocks(1), values, false, statuses);
      assertThat(values.slice(start, 2).toArray()).containsExactly(13, 17);
    }
  }
}
