package dev.jptx.algorithms;

import dev.jptx.BFloat16Array;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuStream;
import dev.jptx.HalfArray;
import dev.jptx.IntArray;
import dev.jptx.LongArray;
import dev.jptx.algorithms.cpu.CpuAlgorithms;

/**
 * Sorts, sums, selections and matrix products on device arrays:
 *
 * <pre>{@code
 * try (Device device = Device.best();
 *     FloatArray scores = device.floats(values);
 *     IntArray best = device.ints(10)) {
 *   new Algorithms(device).topK(scores, best);
 *   int[] indices = best.toArray();
 * }
 * }</pre>
 *
 * <p>The work runs in order on one stream, like a launcher's. A call may wait for that stream, and
 * may return with work still queued; reading an array waits for it. An instance holds no device
 * memory, and is thread-safe. Every call that returns nothing can be {@linkplain GpuStream#capture
 * captured} in a graph.
 *
 * <p>Numbers are ordered as by {@link Double#compare}: -0.0 is less than 0.0, and all NaNs are
 * equal and greatest. A floating-point sum adds in an order that depends only on the positions of
 * its terms, so it has the same bits on every run and device.
 *
 * <p>Before anything runs, a call refuses by name an argument that is null, belongs to another
 * device, has the wrong length, or is written and overlaps another, with an {@link
 * IllegalArgumentException}; and a closed array, with an {@link IllegalStateException}. Sums and
 * prefix sums take arrays of any length; the others take up to 2<sup>31</sup> - 1 elements.
 */
public final class Algorithms {
  private final Device device;
  private final ArraySum sum;
  private final PrefixSum prefixSum;
  private final RadixSort sort;
  private final RadixSelect select;
  private final ReduceByKey reduceByKey;
  private final Histogram histogram;
  private final Gemm gemm;
  private final CpuAlgorithms cpu;

  /** Runs on the device's default stream. */
  public Algorithms(Device device) {
    this(ArrayChecks.present("Algorithms", "device", device).defaultStream());
  }

  /** Runs on that stream. */
  public Algorithms(GpuStream stream) {
    device = ArrayChecks.present("Algorithms", "stream", stream).device();
    sum = new ArraySum(stream);
    prefixSum = new PrefixSum(stream);
    sort = new RadixSort(stream);
    select = new RadixSelect(stream, sort);
    reduceByKey = new ReduceByKey(stream);
    histogram = new Histogram(stream);
    gemm = new Gemm(stream);
    cpu = new CpuAlgorithms(stream);
  }

  /** The sum, added as {@code long}s. Cast it to {@code int} for the sum that wraps. */
  public long sum(IntArray values) {
    check("sum").waits().usable("values", values);
    return sum.of(values);
  }

  /** The sum, which wraps as Java's does. */
  public long sum(LongArray values) {
    check("sum").waits().usable("values", values);
    return sum.of(values);
  }

  /** The sum, in a fixed order. */
  public float sum(FloatArray values) {
    check("sum").waits().usable("values", values);
    return sum.of(values);
  }

  /** The sum, in a fixed order. */
  public double sum(DoubleArray values) {
    check("sum").waits().usable("values", values);
    return sum.of(values);
  }

  /** Replaces each value with the sum of those up to it, as {@code Arrays.parallelPrefix} does. */
  public void prefixSum(IntArray values) {
    check("prefixSum").usable("values", values);
    prefixSum.scan(values, false);
  }

  /** As {@link #prefixSum(IntArray)}. */
  public void prefixSum(LongArray values) {
    check("prefixSum").usable("values", values);
    prefixSum.scan(values, false);
  }

  /** As {@link #prefixSum(IntArray)}. */
  public void prefixSum(FloatArray values) {
    check("prefixSum").usable("values", values);
    prefixSum.scan(values, false);
  }

  /** As {@link #prefixSum(IntArray)}. */
  public void prefixSum(DoubleArray values) {
    check("prefixSum").usable("values", values);
    prefixSum.scan(values, false);
  }

  /** Replaces each value with the sum of those before it, which turns counts into offsets. */
  public void exclusivePrefixSum(IntArray values) {
    check("exclusivePrefixSum").usable("values", values);
    prefixSum.scan(values, true);
  }

  /** As {@link #exclusivePrefixSum(IntArray)}. */
  public void exclusivePrefixSum(LongArray values) {
    check("exclusivePrefixSum").usable("values", values);
    prefixSum.scan(values, true);
  }

  /** As {@link #exclusivePrefixSum(IntArray)}. */
  public void exclusivePrefixSum(FloatArray values) {
    check("exclusivePrefixSum").usable("values", values);
    prefixSum.scan(values, true);
  }

  /** As {@link #exclusivePrefixSum(IntArray)}. */
  public void exclusivePrefixSum(DoubleArray values) {
    check("exclusivePrefixSum").usable("values", values);
    prefixSum.scan(values, true);
  }

  /** Sorts in place, in the order of {@code Arrays.sort}. */
  public void sort(IntArray keys) {
    sortWith(keys, () -> sort.sort(keys, null));
  }

  /** As {@link #sort(IntArray)}. */
  public void sort(LongArray keys) {
    sortWith(keys, () -> sort.sort(keys, null, Long.BYTES));
  }

  /** As {@link #sort(IntArray)}. */
  public void sort(FloatArray keys) {
    sortWith(keys, () -> sort.sort(keys, null));
  }

  /** As {@link #sort(IntArray)}. */
  public void sort(DoubleArray keys) {
    sortWith(keys, () -> sort.sort(keys, null));
  }

  /** Sorts the keys in place, and moves each value with its key. Equal keys keep their order. */
  public void sortByKey(IntArray keys, IntArray values) {
    sortByKeyWith(keys, values, () -> sort.sort(keys, values));
  }

  /** As {@link #sortByKey(IntArray, IntArray)}. */
  public void sortByKey(LongArray keys, IntArray values) {
    sortByKeyWith(keys, values, () -> sort.sort(keys, values, Long.BYTES));
  }

  /** As {@link #sortByKey(IntArray, IntArray)}. */
  public void sortByKey(FloatArray keys, IntArray values) {
    sortByKeyWith(keys, values, () -> sort.sort(keys, values));
  }

  /** As {@link #sortByKey(IntArray, IntArray)}. */
  public void sortByKey(DoubleArray keys, IntArray values) {
    sortByKeyWith(keys, values, () -> sort.sort(keys, values));
  }

  /**
   * Fills {@code indices} with those of the largest scores: the best first, and the lower index
   * first among equals. NaN is the largest. There must be at least as many scores as indices.
   */
  public void topK(IntArray scores, IntArray indices) {
    topKWith(scores, indices, () -> select.select(scores, indices));
  }

  /** As {@link #topK(IntArray, IntArray)}. */
  public void topK(LongArray scores, IntArray indices) {
    topKWith(scores, indices, () -> select.select(scores, indices));
  }

  /** As {@link #topK(IntArray, IntArray)}. */
  public void topK(FloatArray scores, IntArray indices) {
    topKWith(scores, indices, () -> select.select(scores, indices));
  }

  /** As {@link #topK(IntArray, IntArray)}. */
  public void topK(DoubleArray scores, IntArray indices) {
    topKWith(scores, indices, () -> select.select(scores, indices));
  }

  /**
   * Writes the key of each run of equal neighbouring keys, and the sum of the run's values, from
   * the start of {@code runKeys} and {@code sums}. Sort by key first to get one run for each key.
   * Keys and values may each be of {@code int}, {@code long}, {@code float} or {@code double}.
   *
   * @return the number of runs; the elements after those are left as they were
   * @throws IllegalArgumentException with that number, if an output is shorter; {@code runKeys} has
   *     then been written, and {@code sums} has not
   */
  public <K, V> int reduceByKey(
      DeviceArray<K> keys, DeviceArray<V> values, DeviceArray<K> runKeys, DeviceArray<V> sums) {
    ArrayChecks check =
        check("reduceByKey")
            .waits()
            .reads("keys", keys)
            .reads("values", values)
            .writes("runKeys", runKeys)
            .writes("sums", sums);
    check.numbersOfOneType("keys", keys, "runKeys", runKeys);
    check.numbersOfOneType("values", values, "sums", sums);
    check.length("values", values, keys.length(), "one for each key");
    int runs = reduceByKey.reduce(keys, values, runKeys, sums);
    check.that(
        runs <= Math.min(runKeys.length(), sums.length()),
        "there are %s runs, but runKeys has %s elements and sums has %s",
        runs,
        runKeys.length(),
        sums.length());
    return runs;
  }

  /** Sets {@code counts[v]} to how often {@code v} occurs. Other values are not counted. */
  public void histogram(IntArray values, IntArray counts) {
    histogram(values, 0, ArrayChecks.present("histogram", "counts", counts).length(), counts);
  }

  /** As {@link #histogram(IntArray, IntArray)}. */
  public void histogram(LongArray values, IntArray counts) {
    histogram(values, 0, ArrayChecks.present("histogram", "counts", counts).length(), counts);
  }

  /**
   * Divides the range from {@code from} up to, but without, {@code to} into one bin for each count,
   * and sets the counts. A value's bin is {@code (value - from) * bins / (to - from)}, rounded down
   * and with no overflow. Values outside the range are not counted.
   */
  public void histogram(IntArray values, long from, long to, IntArray counts) {
    checkHistogram(values, counts).that(from < to, "from, %s, must be less than to, %s", from, to);
    histogram.count(values, from, to, counts);
  }

  /** As {@link #histogram(IntArray, long, long, IntArray)}. */
  public void histogram(LongArray values, long from, long to, IntArray counts) {
    checkHistogram(values, counts).that(from < to, "from, %s, must be less than to, %s", from, to);
    histogram.count(values, from, to, counts);
  }

  /**
   * As {@link #histogram(IntArray, long, long, IntArray)}, computed in {@code double}s. A value
   * below {@code to} never rounds past the last bin. NaN is not counted.
   */
  public void histogram(FloatArray values, double from, double to, IntArray counts) {
    checkHistogram(values, from, to, counts);
    histogram.count(values, from, to, counts);
  }

  /** As {@link #histogram(FloatArray, double, double, IntArray)}. */
  public void histogram(DoubleArray values, double from, double to, IntArray counts) {
    checkHistogram(values, from, to, counts);
    histogram.count(values, from, to, counts);
  }

  /**
   * Sets {@code c} to the product of {@code a}, which is m by k, and {@code b}, which is k by n.
   * Each array holds its matrix by rows, and nothing else. An element is summed by {@link
   * Math#fma(float, float, float)} in the order of k.
   */
  public void gemm(int m, int n, int k, FloatArray a, FloatArray b, FloatArray c) {
    gemm.multiply(checkGemm(m, n, k, a, b, c), a, b, c);
  }

  /**
   * The same product of float16 matrices, with {@code float} sums. It runs on tensor cores from
   * compute capability 8.0, whose order and rounding differ between devices.
   */
  public void gemm(int m, int n, int k, HalfArray a, HalfArray b, FloatArray c) {
    gemm.multiply(checkGemm(m, n, k, a, b, c), a, b, c);
  }

  /** As {@link #gemm(int, int, int, HalfArray, HalfArray, FloatArray)}, for bfloat16. */
  public void gemm(int m, int n, int k, BFloat16Array a, BFloat16Array b, FloatArray c) {
    gemm.multiply(checkGemm(m, n, k, a, b, c), a, b, c);
  }

  private ArrayChecks check(String method) {
    return new ArrayChecks(device, method);
  }

  private void sortWith(DeviceArray<?> keys, Runnable kernels) {
    check("sort").writes("keys", keys);
    if (cpu.accepts(keys)) {
      cpu.sort(keys);
    } else {
      kernels.run();
    }
  }

  private void sortByKeyWith(DeviceArray<?> keys, IntArray values, Runnable kernels) {
    check("sortByKey")
        .writes("keys", keys)
        .writes("values", values)
        .length("values", values, keys.length(), "one for each key");
    if (cpu.accepts(keys, values)) {
      cpu.sortByKey(keys, values);
    } else {
      kernels.run();
    }
  }

  private void topKWith(DeviceArray<?> scores, IntArray indices, Runnable kernels) {
    check("topK")
        .reads("scores", scores)
        .writes("indices", indices)
        .that(
            indices.length() <= scores.length(),
            "indices has %s elements, but there are only %s scores",
            indices.length(),
            scores.length());
    if (cpu.accepts(scores, indices)) {
      cpu.topK(scores, indices);
    } else {
      kernels.run();
    }
  }

  private ArrayChecks checkHistogram(DeviceArray<?> values, IntArray counts) {
    return check("histogram")
        .reads("values", values)
        .writes("counts", counts)
        .that(counts.length() > 0, "counts is empty, and needs an element for each bin");
  }

  private void checkHistogram(DeviceArray<?> values, double from, double to, IntArray counts) {
    checkHistogram(values, counts)
        .that(from < to, "from, %s, must be less than to, %s", from, to)
        .that(
            Double.isFinite((to - from) * (double) counts.length()),
            "from, %s, and to, %s, are too far apart: their distance times the bins must be finite",
            from,
            to);
  }

  private GemmShape checkGemm(
      int m, int n, int k, DeviceArray<?> a, DeviceArray<?> b, FloatArray c) {
    check("gemm")
        .that(
            m >= 0 && n >= 0 && k >= 0,
            "m, n and k are %s, %s and %s, but none may be negative",
            m,
            n,
            k)
        .reads("a", a)
        .reads("b", b)
        .writes("c", c)
        .length("a", a, (long) m * k, "m times k")
        .length("b", b, (long) k * n, "k times n")
        .length("c", c, (long) m * n, "m times n")
        .that(
            c.length() == 0 || Math.max(k, 1) * (n + 7L & -8) <= Integer.MAX_VALUE,
            "b is too large: with its rows padded to a multiple of 8, it must have fewer than 2^31 elements");
    return new GemmShape(m, n, k);
  }
}
