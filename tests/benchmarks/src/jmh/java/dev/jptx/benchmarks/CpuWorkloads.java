package dev.jptx.benchmarks;

import static dev.jptx.Gpu.globalIdX;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.algorithms.Algorithms;
import dev.jptx.benchmarks.measure.Inputs;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Light work of one size, each piece written for {@code Device.cpu()} and with the JDK. */
final class CpuWorkloads {
  private static final int BINS = 256;

  /** Each side gives a result, so that the JIT must compute it. */
  enum Row {
    FOR_EACH("forEach", CpuWorkloads::forEach, CpuWorkloads::forEachStream),
    DEVICE_FOR_EACH(
        "forEach on device arrays", CpuWorkloads::deviceForEach, CpuWorkloads::deviceForEachStream),
    INT_SUM("sum of ints", CpuWorkloads::intSum, CpuWorkloads::intSumStream),
    CHAIN("map, filter, map and sum", CpuWorkloads::chain, CpuWorkloads::chainStream),
    DOUBLE_SUM("filtered sum of doubles", CpuWorkloads::doubleSum, CpuWorkloads::doubleSumStream),
    FILTER("filter and toArray", CpuWorkloads::filter, CpuWorkloads::filterStream),
    SCAN("scan", CpuWorkloads::scan, CpuWorkloads::scanStream),
    KERNEL("a `float[]` kernel", CpuWorkloads::kernel, CpuWorkloads::kernelStream),
    DEVICE_KERNEL(
        "a `FloatArray` kernel", CpuWorkloads::deviceKernel, CpuWorkloads::deviceKernelStream),
    SORT("sort", CpuWorkloads::sort, CpuWorkloads::parallelSort),
    HISTOGRAM("histogram", CpuWorkloads::histogram, CpuWorkloads::histogramStream),
    PREFIX_SUM("prefix sum of doubles", CpuWorkloads::prefixSum, CpuWorkloads::parallelPrefix);

    final String label;

    @SuppressWarnings("ImmutableEnumChecker") // They capture nothing.
    final Function<CpuWorkloads, Object> ours;

    @SuppressWarnings("ImmutableEnumChecker")
    final Function<CpuWorkloads, Object> theirs;

    Row(String label, Function<CpuWorkloads, Object> ours, Function<CpuWorkloads, Object> theirs) {
      this.label = label;
      this.ours = ours;
      this.theirs = theirs;
    }
  }

  private final int n;
  private final float[] x;
  private final float[] y;
  private final int[] keys;
  private final int[] sorted;
  private final double[] sums;

  private final Device device;
  private final Algorithms algorithms;
  private final CpuWorkloadsLauncher kernels;
  private final FloatArray deviceX;
  private final FloatArray deviceY;
  private final IntArray deviceKeys;
  private final IntArray deviceSorted;
  private final IntArray counts;
  private final DoubleArray deviceSums;

  CpuWorkloads(Device device, int n) {
    this.n = n;
    x = Inputs.fractions(n, 1);
    y = Inputs.fractions(n, 2);
    keys = new SplittableRandom(3).ints(n, 0, BINS << 16).toArray();
    sorted = new int[n];
    sums = new double[n];
    this.device = device;
    algorithms = new Algorithms(device);
    kernels = new CpuWorkloadsLauncher(device);
    deviceX = device.floats(x);
    deviceY = device.floats(y);
    deviceKeys = device.ints(keys);
    deviceSorted = device.ints(n);
    counts = device.ints(BINS);
    deviceSums = device.doubles(sums);
  }

  @Kernel
  static void saxpy(int n, float a, float[] x, float[] y) {
    int i = globalIdX();
    if (i < n) {
      y[i] += a * x[i];
    }
  }

  @Kernel
  static void deviceSaxpy(int n, float a, FloatArray x, FloatArray y) {
    int i = globalIdX();
    if (i < n) {
      y.set(i, y.get(i) + a * x.get(i));
    }
  }

  private Object forEach() {
    device.range(0, n).forEach(i -> y[i] += 1.7f * x[i]);
    return y;
  }

  /** The host reads an element, as programs do. The JIT then sees both uses of {@code get}. */
  private Object deviceForEach() {
    device.range(0, n).forEach(i -> deviceY.set(i, deviceY.get(i) + 1.7f * deviceX.get(i)));
    return deviceY.get(0);
  }

  private Object kernel() {
    kernels.saxpy(Grid.covering(n), n, 1.7f, x, y);
    return y;
  }

  private Object deviceKernel() {
    kernels.deviceSaxpy(Grid.covering(n), n, 1.7f, deviceX, deviceY);
    return deviceY;
  }

  private IntStream indices() {
    return IntStream.range(0, n).parallel();
  }

  private Object forEachStream() {
    indices().forEach(i -> y[i] += 1.7f * x[i]);
    return y;
  }

  // The same loop again, since a program with only one would give its stream a clean profile.

  private Object deviceForEachStream() {
    indices().forEach(i -> y[i] += 1.6f * x[i]);
    return y;
  }

  private Object kernelStream() {
    indices().forEach(i -> y[i] += 1.5f * x[i]);
    return y;
  }

  private Object deviceKernelStream() {
    indices().forEach(i -> y[i] += 1.4f * x[i]);
    return y;
  }

  private Object intSum() {
    return device.range(0, n).map(i -> keys[i]).sum();
  }

  private Object intSumStream() {
    return indices().map(i -> keys[i]).sum();
  }

  private Object chain() {
    return device
        .range(0, n)
        .map(i -> 3 * keys[i] + 1)
        .filter(v -> v % 32 > 0)
        .map(v -> v >> 4)
        .sum();
  }

  private Object chainStream() {
    return indices().map(i -> 3 * keys[i] + 1).filter(v -> v % 32 > 0).map(v -> v >> 4).sum();
  }

  private Object doubleSum() {
    return device.range(0, n).filter(i -> keys[i] % 16 != 0).mapToDouble(i -> x[i] * x[i]).sum();
  }

  private Object doubleSumStream() {
    return indices().filter(i -> keys[i] % 16 != 0).mapToDouble(i -> x[i] * x[i]).sum();
  }

  private Object filter() {
    return device.range(0, n).filter(i -> keys[i] % 4 == 0).toArray();
  }

  private Object filterStream() {
    return indices().filter(i -> keys[i] % 4 == 0).toArray();
  }

  private Object scan() {
    return device.range(0, n).map(i -> keys[i] & 7).scan(0, Integer::sum).toArray();
  }

  private Object scanStream() {
    int[] all = indices().map(i -> keys[i] & 7).toArray();
    Arrays.parallelPrefix(all, Integer::sum);
    return all;
  }

  private Object sort() {
    DeviceArray.copy(deviceKeys, deviceSorted);
    algorithms.sort(deviceSorted);
    return deviceSorted;
  }

  private Object parallelSort() {
    System.arraycopy(keys, 0, sorted, 0, n);
    Arrays.parallelSort(sorted);
    return sorted;
  }

  private Object histogram() {
    algorithms.histogram(deviceKeys, 0, BINS << 16, counts);
    return counts;
  }

  private Object histogramStream() {
    return Arrays.stream(keys)
        .parallel()
        .collect(
            () -> new int[BINS],
            (own, key) -> own[key >> 16]++,
            (own, other) -> Arrays.setAll(own, bin -> own[bin] + other[bin]));
  }

  private Object prefixSum() {
    algorithms.prefixSum(deviceSums);
    return deviceSums;
  }

  private Object parallelPrefix() {
    Arrays.parallelPrefix(sums, Double::sum);
    return sums;
  }
}
