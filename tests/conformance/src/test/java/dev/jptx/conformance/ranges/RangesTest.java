package dev.jptx.conformance.ranges;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.GpuGraph;
import dev.jptx.GpuStream;
import dev.jptx.IntArray;
import dev.jptx.IntRange;
import dev.jptx.KernelException;
import dev.jptx.LongArray;
import dev.jptx.LongRange;
import dev.jptx.runtime.device.ApiAccess;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Indices, captures, streams and faults: what all of a range's operations share. */
class RangesTest extends OnRangeData {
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
  void aQueuedResultFeedsTheNextRangeOnItsStream() {
    try (GpuStream stream = device.newStream()) {
      LongArray values = device.longs(LongStream.range(0, 500).toArray());
      LongArray odd = device.longs(1);
      stream.range(0, values.length()).filter(i -> values.get(i) % 2 == 1).countInto(odd);
      stream.range(0, values.length()).map(i -> values.get(i) + odd.get(0)).into(values);
      assertThat(values.toArray()).isEqualTo(LongStream.range(250, 750).toArray());
    }
  }

  private int[] biased(int[] x, int[] bias, IntArray scale, Sign sign, Affine last) {
    return device
        .range(0, 2)
        .map(i -> x[i] + (bias == null ? 0 : bias == x ? 100 : bias[i]))
        .map(v -> sign == Sign.NEGATIVE ? v * scale.get(0) : v)
        .map(v -> last == null ? v : last.a() * v + last.b())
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
