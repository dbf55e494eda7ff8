package dev.jptx.benchmarks.libraries;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.IntArray;
import dev.jptx.LongArray;
import dev.jptx.algorithms.Algorithms;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Runs the algorithms on each type of element, since each has kernels of its own. The elements are
 * small whole numbers, so all types must give what plain Java gives for ints. Many keys are equal,
 * and their order shows in the indices.
 */
final class TypeChecks {
  private static final int BINS = 10_000;
  private static final int BEST = 100;

  /** The overloads for one type, whose Java array is J. */
  private record Type<J, A extends DeviceArray<J>>(
      String name,
      Function<int[], J> convert,
      Function<J, A> upload,
      ToDoubleFunction<A> sum,
      Consumer<A> prefixSum,
      BiConsumer<A, IntArray> histogram,
      BiConsumer<A, IntArray> topK,
      BiConsumer<A, IntArray> sortByKey) {
    A of(int[] values) {
      return upload.apply(convert.apply(values));
    }

    void expect(String algorithm, Object actual, Object expected) {
      AlgorithmChecks.expect(algorithm + " of " + name, actual, expected);
    }
  }

  private final Device device;
  private final Algorithms algorithms;
  private final int[] keys;

  /** Zeros and ones, whose sums a float holds exactly. */
  private final int[] bits;

  private final int[] ascending;
  private final int[] best;

  TypeChecks(Device device, int length) {
    this.device = device;
    algorithms = new Algorithms(device);
    SplittableRandom random = new SplittableRandom(1);
    keys = random.ints(length, 0, BINS).toArray();
    bits = random.ints(length, 0, 2).toArray();
    ascending = indicesBy(i -> keys[i]);
    best = Arrays.copyOf(indicesBy(i -> -keys[i]), BEST);
  }

  /** A step for each type. */
  List<Runnable> steps() {
    List<Type<?, ?>> types =
        List.of(
            new Type<int[], IntArray>(
                "ints",
                values -> values,
                device::ints,
                values -> (double) algorithms.sum(values),
                algorithms::prefixSum,
                algorithms::histogram,
                algorithms::topK,
                algorithms::sortByKey),
            new Type<long[], LongArray>(
                "longs",
                values -> IntStream.of(values).asLongStream().toArray(),
                device::longs,
                values -> (double) algorithms.sum(values),
                algorithms::prefixSum,
                algorithms::histogram,
                algorithms::topK,
                algorithms::sortByKey),
            new Type<float[], FloatArray>(
                "floats",
                TypeChecks::toFloats,
                device::floats,
                algorithms::sum,
                algorithms::prefixSum,
                (values, counts) -> algorithms.histogram(values, -0.5, BINS - 0.5, counts),
                algorithms::topK,
                algorithms::sortByKey),
            new Type<double[], DoubleArray>(
                "doubles",
                values -> IntStream.of(values).asDoubleStream().toArray(),
                device::doubles,
                algorithms::sum,
                algorithms::prefixSum,
                (values, counts) -> algorithms.histogram(values, -0.5, BINS - 0.5, counts),
                algorithms::topK,
                algorithms::sortByKey));
    return types.stream().<Runnable>map(type -> () -> check(type)).toList();
  }

  private <J, A extends DeviceArray<J>> void check(Type<J, A> type) {
    int[] counts = sumsByKey(i -> 1);
    try (A onDevice = type.of(keys);
        A values = type.of(bits);
        IntArray indices = device.ints(IntStream.range(0, keys.length).toArray());
        IntArray out = device.ints(BINS)) {
      type.histogram.accept(onDevice, out);
      type.expect("histogram", out.toArray(), counts);
      type.topK.accept(onDevice, out.slice(0, BEST));
      type.expect("topK", out.slice(0, BEST).toArray(), best);
      type.sortByKey.accept(onDevice, indices);
      type.expect("sortByKey", indices.toArray(), ascending);
      checkRuns(type, onDevice, IntStream.range(0, BINS).filter(key -> counts[key] > 0).toArray());

      int[] prefixes = bits.clone();
      Arrays.parallelPrefix(prefixes, Integer::sum);
      double[] sum = {type.sum.applyAsDouble(values)};
      type.expect("sum", sum, new double[] {prefixes[prefixes.length - 1]});
      type.prefixSum.accept(values);
      type.expect("prefixSum", values.toArray(), type.convert.apply(prefixes));
    }
  }

  private <J, A extends DeviceArray<J>> void checkRuns(Type<J, A> type, A sorted, int[] distinct) {
    int[] sums = sumsByKey(i -> bits[i]);
    try (A values = type.of(IntStream.of(ascending).map(i -> bits[i]).toArray());
        A runKeys = type.of(new int[distinct.length]);
        A runSums = type.of(new int[distinct.length])) {
      algorithms.reduceByKey(sorted, values, runKeys, runSums);
      int[] expected = IntStream.of(distinct).map(key -> sums[key]).toArray();
      type.expect("reduceByKey's keys", runKeys.toArray(), type.convert.apply(distinct));
      type.expect("reduceByKey's sums", runSums.toArray(), type.convert.apply(expected));
    }
  }

  private int[] sumsByKey(IntUnaryOperator value) {
    int[] sums = new int[BINS];
    for (int i = 0; i < keys.length; i++) {
      sums[keys[i]] += value.applyAsInt(i);
    }
    return sums;
  }

  /** In a stable order. */
  private int[] indicesBy(IntUnaryOperator key) {
    return IntStream.range(0, keys.length)
        .parallel()
        .mapToLong(i -> (long) key.applyAsInt(i) << 32 | i)
        .sorted()
        .mapToInt(pair -> (int) pair)
        .toArray();
  }

  private static float[] toFloats(int[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = values[i];
    }
    return floats;
  }
}
