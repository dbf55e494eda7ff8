package dev.jptx.conformance.ranges;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.DoubleRange;
import dev.jptx.FloatArray;
import dev.jptx.FloatRange;
import dev.jptx.GpuGraph;
import dev.jptx.GpuStream;
import dev.jptx.IntArray;
import dev.jptx.IntRange;
import dev.jptx.KernelException;
import dev.jptx.LongArray;
import dev.jptx.LongRange;
import dev.jptx.RecordArray;
import dev.jptx.conformance.Bitwise;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.OnEveryDevice;
import dev.jptx.runtime.device.ApiAccess;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The JDK's streams give the expected answers. */
class RangesTest extends OnEveryDevice<Device> {
  /** None, a part of a warp, a part of a block, and several blocks with a ragged end. */
  private static final int[] SIZES = {0, 1, 33, 700};

  /** From here on, a warp takes a whole group of 128-bit loads. */
  private static final int LARGE = (1 << 22) + 777;

  private static final int[] DATA = new Random(1).ints(LARGE, -1000, 1000).toArray();

  enum Sign {
    NEGATIVE,
    OTHER
  }

  record Place(long index, Sign sign) {}

  record Hit(Place place, float score) {
    Hit {
      if (place.index() == 0) {
        throw new IllegalArgumentException("no hit is at 0, as a blank one would be");
      }
    }
  }

  /** The function x -> a * x + b. Composing them does not commute. */
  record Affine(int a, int b) {
    Affine then(Affine next) {
      return new Affine(a * next.a, b * next.a + next.b);
    }
  }

  record Moments(double sum, Place last) {
    Moments plus(Moments next) {
      return new Moments(sum + next.sum, next.last);
    }
  }

  RangesTest() {
    super(device -> device);
  }

  private static int[] data(int length) {
    return Arrays.copyOf(DATA, length);
  }

  private static Hit hit(int[] x, int i) {
    return new Hit(
        new Place(i + (1L << 32), x[i] < 0 ? Sign.NEGATIVE : Sign.OTHER), Math.round(x[i] / 100f));
  }

  @Test
  void forEachUpdatesJavaArraysAndDeviceArraysTogether() {
    for (int n : SIZES) {
      int[] x = data(n + 2);
      int[] expected = x.clone();
      byte factor = -3;
      IntArray y = device.ints(x);
      IntStream.range(-1, n - 1).forEach(i -> expected[i + 2] *= factor + 1);
      device.range(-1, n - 1).forEach(i -> x[i + 2] += factor * y.get(i + 2));
      assertThat(x).isEqualTo(expected);
    }
  }

  @Test
  void indicesReachTheEndsOfTheirType() {
    int[][] bounds = {
      {Integer.MAX_VALUE - 300, Integer.MAX_VALUE},
      {Integer.MIN_VALUE, Integer.MIN_VALUE + 9},
      {5, -5}
    };
    for (int[] range : bounds) {
      assertThat(device.range(range[0], range[1]).toArray())
          .isEqualTo(IntStream.range(range[0], range[1]).toArray());
      assertThat(device.range(range[0], range[1]).average())
          .isEqualTo(IntStream.range(range[0], range[1]).average());
    }
    assertThat(device.range(1L, 3L).toArray()).containsExactly(1, 2);
    long last = Long.MAX_VALUE;
    assertThat(device.range(last - 70, last).max()).hasValue(last - 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.range(Long.MIN_VALUE, last))
        .withMessageContaining("at most 2^62");
  }

  @Test
  void theLastIndexVariesFastest() {
    for (int[] shape : new int[][] {{0, 5}, {3, -1}, {37, 3}, {2, 300}}) {
      int columns = shape[1];
      int[] out = new int[shape[0] * Math.max(0, columns)];
      device.range2d(shape[0], columns).forEach((r, c) -> out[r * columns + c] += r * columns + c);
      assertThat(out).isEqualTo(IntStream.range(0, out.length).toArray());
    }
    IntRange cells = device.range3d(5, 7, 11).mapToInt((l, r, c) -> (l * 7 + r) * 11 + c);
    assertThat(cells.toArray()).isEqualTo(IntStream.range(0, 385).toArray());
    assertThat(cells.filter(i -> i % 9 == 4).toArray())
        .isEqualTo(IntStream.range(0, 385).filter(i -> i % 9 == 4).toArray());
  }

  private IntStream sizesAndLarge() {
    return IntStream.concat(IntStream.of(SIZES), IntStream.of(LARGE));
  }

  @Test
  void aFusedChainSumsAsAStreamDoes() {
    for (int n : sizesAndLarge().toArray()) {
      int[] x = data(n);
      assertThat(large(n).range(0, n).map(i -> x[i]).filter(v -> v > 0).map(v -> v * v).sum())
          .isEqualTo(IntStream.of(x).filter(v -> v > 0).map(v -> v * v).sum());
    }
  }

  @Test
  void aFilterKeepsTheOrder() {
    for (int n : sizesAndLarge().toArray()) {
      int[] x = data(n);
      int[] kept = large(n).range(0, n).map(i -> x[i]).filter(v -> v % 3 == 0).toArray();
      Bitwise.assertEqual(kept, IntStream.of(x).filter(v -> v % 3 == 0).toArray());
    }
  }

  @Test
  void aFilterMayKeepWholeRowsOfWideLoads() {
    int[] x = IntStream.range(0, 5000).toArray();
    assertThat(device.range(0, x.length).map(i -> x[i]).filter(v -> v % 1000 != 999).toArray())
        .isEqualTo(IntStream.of(x).filter(v -> v % 1000 != 999).toArray());
  }

  @Test
  void wideLoadsStopAtTheLastIndex() {
    for (int n = 4607; n <= 4609; n++) {
      int[] x = data(n);
      assertThat(device.range(0, n).map(i -> x[i]).sum()).isEqualTo(IntStream.of(x).sum());
      assertThat(device.range(0, n).filter(i -> i > 0).toArray()).hasSize(n - 1);
    }
  }

  /** The last block has a thread for each of 256 others, and so takes three rows of four. */
  @Test
  void aReductionCombinesAllOfItsBlocks() {
    int n = 513 * 256;
    assertThat(large(LARGE).range(0, n).filter(i -> isMultiple(i & 3, 3)).count()).isEqualTo(n / 2);
  }

  private Device fast;

  /** The search for races would take too long over many elements. */
  private Device large(int n) {
    if (n < LARGE || kind != DeviceKind.SIMULATOR) {
      return device;
    }
    fast = Device.fastSimulator();
    return fast;
  }

  @AfterEach
  void closeFastSimulator() {
    if (fast != null) {
      fast.close();
    }
  }

  private static double pairwise(double[] terms, int from, int length) {
    if (from >= terms.length) {
      return 0;
    }
    return length == 1
        ? terms[from]
        : pairwise(terms, from, length / 2) + pairwise(terms, from + length / 2, length / 2);
  }

  @Test
  void aFloatingPointSumIsPairwiseOverTheIndices() {
    for (int n : new int[] {0, 1, 700, (1 << 21) + 777}) {
      int[] x = data(n);
      double[] terms = IntStream.of(x).mapToDouble(v -> v % 5 == 0 ? 0 : 1.0 / v).toArray();
      Device on = large(n > 700 ? LARGE : n);
      assertThat(on.range(0, n).filter(i -> x[i] % 5 != 0).mapToDouble(i -> 1.0 / x[i]).sum())
          .isEqualTo(pairwise(terms, 0, 1 << 22));
    }
  }

  @Test
  void soIsAReductionOfRecordsThatRound() {
    for (int n : new int[] {8, 24, 700, 1600}) {
      int[] x = data(n);
      double[] terms = IntStream.of(x).mapToDouble(v -> v / 7.0).toArray();
      assertThat(
              device
                  .range(0, n)
                  .mapToObj(i -> new Moments(x[i] / 7.0, new Place(i, Sign.OTHER)))
                  .reduce(Moments::plus))
          .hasValue(new Moments(pairwise(terms, 0, 2048), new Place(n - 1, Sign.OTHER)));
    }
  }

  @Test
  void aNullIsNoRecord() {
    int[] x = {1};
    List<ThrowingCallable> chains =
        List.of(
            () ->
                device
                    .range(0, 1)
                    .mapToObj(i -> x[i] > 0 ? null : new Affine(i, i))
                    .max((a, b) -> a.a - b.a),
            () ->
                device
                    .range(0, 2)
                    .mapToObj(i -> new Affine(i, i))
                    .reduce((a, b) -> x[0] > 0 ? null : a));
    for (ThrowingCallable chain : chains) {
      assertThat(catchThrowableOfType(KernelException.class, chain))
          .hasCauseInstanceOf(NullPointerException.class);
    }
  }

  @Test
  void extremesFollowMathMinAndMax() {
    float infinity = Float.POSITIVE_INFINITY;
    float[][] cases = {{}, {0f, -0f, 1}, {-0f, 0f}, {3, Float.NaN, 1}, {infinity}, {-infinity}};
    for (float[] x : cases) {
      List<Float> all = IntStream.range(0, x.length).mapToObj(i -> x[i]).toList();
      FloatRange floats = device.range(-1, x.length).filter(i -> i >= 0).mapToFloat(i -> x[i]);
      assertThat(floats.min()).isEqualTo(all.stream().reduce(Math::min));
      assertThat(floats.max()).isEqualTo(all.stream().reduce(Math::max));
      DoubleRange doubles = device.range(0, x.length).mapToDouble(i -> x[i]);
      assertThat(doubles.min()).isEqualTo(all.stream().mapToDouble(v -> v).min());
      assertThat(doubles.max()).isEqualTo(all.stream().mapToDouble(v -> v).max());
    }
  }

  @Test
  void aReductionNeedNotCommute() {
    for (int n : new int[] {0, 1, 33, 700, 1024 + 90}) { // The last warp has three rows of four.
      int[] x = data(n);
      Affine first = new Affine(3, 5); // No identity, so it must count once.
      assertThat(
              device
                  .range(0, n)
                  .filter(i -> x[i] > -500)
                  .mapToObj(i -> new Affine(x[i] | 1, i))
                  .reduce(first, Affine::then))
          .isEqualTo(
              IntStream.range(0, n)
                  .filter(i -> x[i] > -500)
                  .mapToObj(i -> new Affine(x[i] | 1, i))
                  .reduce(first, Affine::then));
    }
  }

  @Test
  void theFirstOfTheGreatestRecordsWins() {
    for (int n : SIZES) {
      int[] x = data(n);
      assertThat(
              device
                  .range(0, n)
                  .mapToObj(i -> hit(x, i))
                  .max((a, b) -> Float.compare(a.score, b.score)))
          .isEqualTo(
              IntStream.range(0, n).mapToObj(i -> hit(x, i)).max(Comparator.comparing(Hit::score)));
    }
  }

  @Test
  void recordsAreStoredAndCaptured() {
    int[] x = data(300);
    RecordArray<Place> places = device.records(Place.class, 300);
    long count =
        device.range(0, 300).filter(i -> x[i] > 0).mapToObj(i -> hit(x, i).place).into(places);
    Place[] expected =
        IntStream.range(0, 300)
            .filter(i -> x[i] > 0)
            .mapToObj(i -> hit(x, i).place)
            .toArray(Place[]::new);
    assertThat(device.range(0, count).mapToObj(places::get).toArray(Place[]::new))
        .isEqualTo(expected);
  }

  @Test
  void aSearchFindsTheFirstAndStops() {
    for (long start : new long[] {0, 31, 4000}) {
      assertThat(device.range(0, 1L << 60).filter(i -> i >= start && i % 7 == 3).findFirst())
          .isEqualTo(LongStream.iterate(start, i -> i + 1).filter(i -> i % 7 == 3).findFirst());
    }
    for (int n : SIZES) {
      for (int limit : new int[] {-2000, 990, 2000}) {
        int[] x = data(n);
        assertThat(device.range(0, n).allMatch(i -> x[i] < limit))
            .isEqualTo(IntStream.of(x).allMatch(v -> v < limit));
        assertThat(device.range(0, n).noneMatch(i -> x[i] < limit))
            .isEqualTo(IntStream.of(x).noneMatch(v -> v < limit));
      }
    }
  }

  @Test
  void aSearchReachesTheLastIndex() {
    for (int n : new int[] {1, 32, 700}) {
      assertThat(device.range(0, n).filter(i -> i == n - 1).findFirst()).hasValue(n - 1);
    }
  }

  /** With a loop, so that the CPU shares out even a small range. */
  private static boolean isMultiple(int value, int step) {
    int rest = value;
    while (rest >= step) {
      rest -= step;
    }
    return rest == 0;
  }

  @Test
  void aScanOfRecordsGoesOnAcrossStretchesWithNoElement() {
    int n = 5000;
    for (int step : new int[] {1, 2400}) {
      Affine[] expected =
          IntStream.range(0, n)
              .filter(i -> i % step == 0)
              .mapToObj(i -> new Affine(i | 3, i + 1))
              .toArray(Affine[]::new);
      Arrays.parallelPrefix(expected, Affine::then);
      IntRange all = device.range(0, n);
      assertThat(
              step == 1
                  ? all.mapToObj(i -> new Affine(i | 3, i + 1))
                      .scan(new Affine(1, 0), Affine::then)
                      .toArray()
                  : all.filter(i -> isMultiple(i, step))
                      .mapToObj(i -> new Affine(i | 3, i + 1))
                      .scan(new Affine(1, 0), Affine::then)
                      .toArray())
          .isEqualTo(expected);
    }
  }

  @Test
  void aGraphRepeatsASumAndAScan() {
    IntArray x = device.ints(new int[] {1, 2, 3});
    IntArray sum = device.ints(1);
    try (GpuGraph graph =
        device
            .defaultStream()
            .capture(
                () -> {
                  device.range(0, 3).map(x::get).scan(0, Integer::sum).into(x);
                  device.range(0, 3).map(x::get).sumInto(sum);
                })) {
      graph.launch();
      graph.launch();
    }
    assertThat(x.toArray()).containsExactly(1, 4, 10);
    assertThat(sum.get(0)).isEqualTo(15);
  }

  @Test
  void noOperationLeavesATemporaryBehindEvenIfItFails() {
    IntArray out = device.ints(9);
    for (int divisor : new int[] {1, 0}) {
      List<ThrowingCallable> operations =
          List.of(
              () -> device.range(0, 9).filter(i -> i / divisor > 2).sum(),
              () -> device.range(0, 9).filter(i -> i / divisor > 2).toArray(),
              () -> device.range(0, 9).mapToObj(i -> new Affine(i / divisor, i)).findFirst(),
              () -> device.range(0, 9).map(i -> i / divisor).scan(0, Integer::sum).toArray(),
              () -> {
                device.range(0, 9).map(i -> i / divisor).sumInto(out);
                device.synchronize();
              });
      for (ThrowingCallable operation : operations) {
        assertThat(catchThrowableOfType(KernelException.class, operation) != null)
            .isEqualTo(divisor == 0);
        assertThat(ApiAccess.api().queue(device).backend.heap)
            .extracting("live", MAP)
            .hasSizeLessThanOrEqualTo(1);
      }
    }
  }

  @Test
  void aScanFollowsAFilter() {
    for (int n : new int[] {0, 33, 9000}) {
      int[] x = data(n);
      int[] expected = IntStream.of(x).filter(v -> v > 0).toArray();
      Arrays.parallelPrefix(expected, Integer::sum);
      assertThat(
              device.range(0, n).map(i -> x[i]).filter(v -> v > 0).scan(0, Integer::sum).toArray())
          .isEqualTo(expected);
    }
  }

  @Test
  void aScanAfterAFilterStaysWithinATargetThatIsTooShort() {
    IntArray room = device.ints(5);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                device
                    .range(1, 90)
                    .filter(i -> i % 2 == 1)
                    .scan(0, Integer::sum)
                    .into(room.slice(1, 3)))
        .withMessageContaining("has 45 elements");
    assertThat(room.toArray()).startsWith(0).endsWith(0);
  }

  @Test
  void aFloatingPointScanHasTheSameBitsEverywhere() {
    int[] x = data(20_001);
    float[] sums =
        assertResultsAgree(
            (on, unused) -> {
              FloatArray out = on.floats(x.length);
              on.range(0, x.length).mapToFloat(i -> x[i] / 7f).scan(0, Float::sum).into(out);
              return out.toArray();
            });
    assertThat(sums[x.length - 1] - IntStream.of(x).sum() / 7f).isBetween(-0.1f, 0.1f);
  }

  @Test
  void droppedElementsKeepTheirPlacesInAScanOfDoubles() {
    int[] x = data(9001);
    double[] sums =
        assertResultsAgree(
            (on, unused) ->
                on.range(0, x.length)
                    .filter(i -> x[i] > 0)
                    .mapToDouble(i -> 1.0 / x[i])
                    .scan(0, Double::sum)
                    .toArray());
    assertThat(sums).hasSize((int) IntStream.of(x).filter(v -> v > 0).count()).isSorted();
  }

  @Test
  void aQueuedResultFeedsTheNextRangeOnItsStream() {
    try (GpuStream stream = device.newStream()) {
      LongArray values = device.longs(LongStream.range(0, 500).toArray());
      LongArray odd = device.longs(1);
      stream.range(0, values.length()).filter(i -> values.get(i) % 2 == 1).countInto(odd);
      stream.range(0, values.length()).map(i -> values.get(i) + odd.get(0)).into(values);
      assertThat(values.toArray()).isEqualTo(LongStream.range(250, 750).toArray());
    }
  }

  @Test
  void aCountWithoutAFilterRunsNoLambda() {
    LongArray count = device.longs(new long[] {7, 7});
    device.range(-1, 1L << 60).map(i -> 1 / i).countInto(count);
    assertThat(count.toArray()).containsExactly((1L << 60) + 1, 7);
  }

  private int[] biased(int[] x, int[] bias, IntArray scale, Sign sign, Affine last) {
    return device
        .range(0, 2)
        .map(i -> x[i] + (bias == null ? 0 : bias == x ? 100 : bias[i]))
        .map(v -> sign == Sign.NEGATIVE ? v * scale.get(0) : v)
        .map(v -> last == null ? v : last.a * v + last.b)
        .toArray();
  }

  @Test
  void capturesMayBeNullOrTheSameArray() {
    int[] x = {1, 2};
    assertThat(biased(x, null, null, null, null)).containsExactly(1, 2);
    assertThat(biased(x, x, null, Sign.OTHER, new Affine(2, 1))).containsExactly(203, 205);
    IntArray scale = device.ints(new int[] {-1});
    assertThat(biased(x, x.clone(), scale, Sign.NEGATIVE, null)).containsExactly(-2, -4);
    assertThat(catchThrowableOfType(KernelException.class, () -> biased(null, x, null, null, null)))
        .hasCauseInstanceOf(NullPointerException.class);
    assertThat(
            catchThrowableOfType(
                KernelException.class, () -> biased(x, x, null, Sign.NEGATIVE, null)))
        .hasCauseInstanceOf(NullPointerException.class);
  }

  private final class Blur {
    private double weight = 0.25;
    private final double[][] in = {{1, 2, 3}, {4, 5, 6}};

    double at(int r, int c) {
      return weight * in[r][c] + Math.sqrt(in[1 - r][c]);
    }

    void into(double[][] out) {
      device.range2d(2, 3).forEach((r, c) -> out[r][c] = at(r, c));
    }
  }

  @Test
  void lambdasReadThisAndRowsAtEachRun() {
    Blur blur = new Blur();
    for (double weight : new double[] {0.5, 3}) {
      blur.weight = weight;
      double[][] out = new double[2][3];
      blur.into(out);
      assertThat(out[1]).containsExactly(blur.at(1, 0), blur.at(1, 1), blur.at(1, 2));
    }
  }

  private static int collatzSteps(int start) {
    int steps = 0;
    for (long at = start; at > 1; at = at % 2 == 0 ? at / 2 : 3 * at + 1) {
      steps++;
    }
    return steps;
  }

  @Test
  void aChainWithALoopIsScanned() {
    int[] expected = IntStream.range(1, 300).map(RangesTest::collatzSteps).toArray();
    Arrays.parallelPrefix(expected, Math::max);
    assertThat(device.range(1, 300).map(RangesTest::collatzSteps).scan(0, Math::max).toArray())
        .isEqualTo(expected);
  }

  private static void invert(Device on, IntArray values) {
    on.range(0, 40).forEach(i -> values.set(i, 1000 / values.get(i)));
  }

  @Test
  void aQueuedFaultIsThrownByTheRead() {
    IntArray values = device.ints(IntStream.range(-39, 1).toArray());
    invert(device, values);
    KernelException failure = catchThrowableOfType(KernelException.class, values::toArray);
    assertThat(failure).hasCauseInstanceOf(ArithmeticException.class);
    assertThat(failure.getCause().getStackTrace()[0].getMethodName()).startsWith("lambda$invert$");
    values.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> invert(device, values))
        .withMessageContaining("values is closed");
  }

  private long keepPositive(int[] x, int n, IntArray out) {
    return device.range(0, n).filter(i -> x[i] > 0).into(out);
  }

  @Test
  void aBlockingFaultIsThrownAtOnce() {
    KernelException failure =
        catchThrowableOfType(
            KernelException.class, () -> keepPositive(data(9), 10, device.ints(10)));
    assertThat(failure.getCause())
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessage("Index 9 out of bounds for length 9");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> keepPositive(new int[] {1, 0, 1, 1}, 4, device.ints(2)))
        .withMessageContaining("has 3 elements");
    assertThat(keepPositive(new int[] {1, 0, 1, 0}, 4, device.ints(2))).isEqualTo(2);
  }

  @Test
  void theCpuSharesItsDeviceArraysWithSimulatedKernels() {
    try (Device cpu = Device.cpu()) {
      IntArray values = cpu.ints(IntStream.rangeClosed(1, 40).toArray());
      invert(cpu, values);
      assertThat(cpu.profile(() -> invert(cpu, values)).entries()).hasSize(1);
      invert(cpu, values);
      assertThat(values.toArray())
          .isEqualTo(IntStream.rangeClosed(1, 40).map(i -> 1000 / (1000 / (1000 / i))).toArray());
    }
  }

  /** An array whose address is known has a second copy, for the simulator. */
  @Test
  void theCpuStoresInSlicesAndViewsOfAnArrayWhoseAddressIsKnown() {
    try (Device cpu = Device.cpu()) {
      ByteArray bytes = cpu.bytes(8 * Long.BYTES);
      for (LongArray out : List.of(cpu.longs(8), bytes.asLongs())) {
        assertThat(out.address()).isNotZero();
        LongRange two = cpu.range(5L, 7L);
        two.sumInto(out);
        two.countInto(out.slice(1, 1));
        two.into(out.slice(2, 2));
        two.scan(0, Long::sum).into(out.slice(4, 2));
        two.filter(i -> i > 5).into(out.slice(6, 2));
        assertThat(out.toArray()).containsExactly(11, 2, 5, 6, 5, 11, 6, 0);
      }
    }
  }

  private static final class Table {
    static final int[] SQUARES;

    static {
      try (Device jvm = Device.jvm()) {
        SQUARES = jvm.range(0, 100).map(i -> i * i).toArray();
      }
    }
  }

  @Test
  void aClassInitializerRunsARangeWithoutWaitingForItself() {
    assertThat(Table.SQUARES).isEqualTo(IntStream.range(0, 100).map(i -> i * i).toArray());
  }
}
