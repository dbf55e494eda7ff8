package dev.jptx.algorithms;

import static dev.jptx.algorithms.ElementType.call;
import static dev.jptx.algorithms.ElementType.download;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.FloatArray;
import dev.jptx.IntArray;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The plain Java of {@code Device.cpu()} gives the bits of the kernels. */
class CpuTest {
  /** Enough for two threads, and several tiles of which the last is partly empty. */
  private static final int LARGE = 70_001;

  @AutoClose private static final Device CPU = Device.cpu();
  @AutoClose private static final Device SIMULATOR = Device.fastSimulator();

  private static void assertSameBits(BiFunction<Device, Algorithms, List<Object>> run) {
    List<Object> actual = bits(run.apply(CPU, new Algorithms(CPU)));
    List<Object> expected = bits(run.apply(SIMULATOR, new Algorithms(SIMULATOR)));
    assertThat(actual).hasSameSizeAs(expected);
    assertThat(
            IntStream.range(0, actual.size())
                .filter(i -> !actual.get(i).equals(expected.get(i)))
                .limit(5))
        .isEmpty();
  }

  private static List<Object> bits(List<Object> results) {
    List<Object> bits = new ArrayList<>();
    for (Object result : results) {
      for (Object value :
          result instanceof DeviceArray<?> array ? download(array) : List.of(result)) {
        bits.add(
            value instanceof Float single
                ? (Object) Float.floatToRawIntBits(single)
                : value instanceof Double wide ? (Object) Double.doubleToRawLongBits(wide) : value);
      }
    }
    return bits;
  }

  /** Numbers whose sums round, if the type's do. */
  private static List<Number> terms(ElementType type, int n) {
    return switch (type) {
      case INT, LONG -> type.random(n);
      case FLOAT ->
          new SplittableRandom(n).doubles(n, -1, 1).<Number>mapToObj(x -> (float) x).toList();
      case DOUBLE -> new SplittableRandom(n).doubles(n, -1, 1).<Number>mapToObj(x -> x).toList();
    };
  }

  @ParameterizedTest
  @EnumSource
  void sums(ElementType type) {
    for (int n : new int[] {0, 1, 300, LARGE}) {
      List<Number> values = terms(type, n + 2);
      assertSameBits(
          (device, algorithms) -> {
            DeviceArray<?> array = type.upload(device, values);
            Object sum = call(algorithms, "sum", array.slice(1, n));
            call(algorithms, "prefixSum", array.slice(1, n));
            call(algorithms, "exclusivePrefixSum", array.slice(1, n / 7));
            return List.of(sum, array);
          });
    }
  }

  @ParameterizedTest
  @EnumSource
  void sumsOfRuns(ElementType type) {
    List<Number> values = terms(type, LARGE);
    SplittableRandom random = new SplittableRandom(1);
    List<Number> keys = new ArrayList<>();
    while (keys.size() < LARGE) {
      Number key = type.edges.get(random.nextInt(type.edges.size()));
      int length = 1 + random.nextInt(1 << random.nextInt(15));
      IntStream.range(0, Math.min(length, LARGE - keys.size())).forEach(i -> keys.add(key));
    }
    assertSameBits(
        (device, algorithms) -> {
          DeviceArray<Object> runKeys = type.upload(device, values.subList(0, 500));
          DeviceArray<Object> sums = type.upload(device, values.subList(0, 500));
          int runs =
              algorithms.reduceByKey(
                  type.upload(device, keys), type.upload(device, values), runKeys, sums);
          return List.of(runs, runKeys, sums);
        });
  }

  @ParameterizedTest
  @EnumSource
  void sortsSelectionsAndCounts(ElementType type) {
    List<Number> values = type.random(700);
    assertSameBits(
        (device, algorithms) -> {
          DeviceArray<?> keys = type.upload(device, values);
          IntArray indices = device.ints(IntStream.range(0, 700).toArray());
          IntArray best = device.ints(91);
          IntArray counts = device.ints(new int[] {9, 9, 9, 9});
          call(algorithms, "topK", keys.slice(1, 699), best.slice(1, 90));
          call(algorithms, "histogram", keys.slice(1, 699), -2, 300, counts.slice(1, 3));
          call(algorithms, "sortByKey", keys.slice(1, 400), indices.slice(2, 400));
          call(algorithms, "sort", keys.slice(401, 298));
          return List.of(keys, indices, best, counts);
        });
  }

  /** The CPU has its own arithmetic for widths that are powers of two, and for narrow ranges. */
  @Test
  void binsOfIntsAreExactAtTheirEdges() {
    long least = Integer.MIN_VALUE;
    long[][] shapes = {
      {least, 1L << 31, 8}, {least, 1L << 31, 7}, {least, 1L << 31, 1}, {0, 1L << 32, 4},
      {-3, 2_000_000_000, 9}, {5, 9, 4}, {5, 12, 3}, {least - 9, 1L << 31, 5}
    };
    for (long[] shape : shapes) {
      long width = shape[1] - shape[0];
      int[] values =
          IntStream.range(0, 3 * ((int) shape[2] + 1))
              .map(i -> (int) (shape[0] + i / 3 * width / shape[2] + i % 3 - 1))
              .toArray();
      int[] expected = new int[(int) shape[2]];
      IntStream.of(values)
          .filter(value -> value >= shape[0] && value < shape[1])
          .forEach(value -> expected[(int) ((value - shape[0]) * shape[2] / width)]++);
      IntArray counts = CPU.ints(shape[2]);
      new Algorithms(CPU).histogram(CPU.ints(values), shape[0], shape[1], counts);
      assertThat(counts.toArray()).isEqualTo(expected);
    }
  }

  @Test
  void largeSortsAreStableAcrossThreads() {
    List<Number> values = ElementType.LONG.random(LARGE);
    IntArray indices = CPU.ints(IntStream.range(0, LARGE).toArray());
    IntArray best = CPU.ints(5000);
    DeviceArray<?> keys = ElementType.LONG.upload(CPU, values);
    call(new Algorithms(CPU), "topK", keys, best);
    call(new Algorithms(CPU), "sortByKey", keys, indices);
    assertThat(indices.toArray()).isEqualTo(OnOneDevice.ordered(values, ElementType::compare));
    assertThat(OnOneDevice.ordered(values, (a, b) -> ElementType.compare(b, a)))
        .startsWith(best.toArray());
  }

  @Test
  void aProductThatUnderflowsHasTheKernelsSign() {
    for (int k : new int[] {7, 8}) {
      assertSameBits(
          (device, algorithms) -> {
            DeviceArray<?> a = ElementType.FLOAT.upload(device, nCopies(k, 1e-30f));
            DeviceArray<?> b = ElementType.FLOAT.upload(device, nCopies(k, -1e-30f));
            FloatArray c = device.floats(1);
            algorithms.gemm(1, 1, k, (FloatArray) a, (FloatArray) b, c);
            return List.of(c);
          });
    }
  }

  @ParameterizedTest
  @EnumSource
  void theBestFewAreFoundAmongEdgesAndTies(ElementType type) {
    List<Number> values = new ArrayList<>(type.edges);
    values.addAll(type.random(100));
    values.addAll(type.edges);
    values.sort(ElementType::compare);
    for (int n = 40; n <= values.size(); n++) {
      List<Number> rising = values.subList(0, n);
      IntArray best = CPU.ints(3);
      call(new Algorithms(CPU), "topK", type.upload(CPU, rising), best);
      assertThat(OnOneDevice.ordered(rising, (a, b) -> ElementType.compare(b, a)))
          .startsWith(best.toArray());
    }
  }

  @Test
  void products() {
    for (int[] shape : new int[][] {{3, 521, 5}, {2, 3, 131}, {2, 2, 0}}) {
      int m = shape[0];
      int n = shape[1];
      int k = shape[2];
      assertSameBits(
          (device, algorithms) -> {
            DeviceArray<?> a = ElementType.FLOAT.upload(device, terms(ElementType.FLOAT, m * k));
            DeviceArray<?> b = ElementType.FLOAT.upload(device, terms(ElementType.FLOAT, k * n));
            DeviceArray<?> c = ElementType.FLOAT.upload(device, terms(ElementType.FLOAT, m * n));
            algorithms.gemm(m, n, k, (FloatArray) a, (FloatArray) b, (FloatArray) c);
            return List.of(c);
          });
    }
  }
}
