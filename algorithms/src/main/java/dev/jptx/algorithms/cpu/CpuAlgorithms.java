package dev.jptx.algorithms.cpu;

import dev.jptx.DeviceArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuStream;
import dev.jptx.IntArray;
import dev.jptx.runtime.collective.SinglePassScan;
import dev.jptx.runtime.cpu.HeapWork;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleToIntFunction;
import java.util.function.LongToIntFunction;
import java.util.function.Supplier;

/** Runs each algorithm in its stream's order, on checked arrays that it {@link #accepts}. */
public final class CpuAlgorithms {
  private final HeapWork work;

  /**
   * How the kernel of a sum shares out the elements: in a tile, each thread makes so many loads of
   * a run of neighbours, and blocks take tiles in turn.
   */
  public record SumGrid(int blocks, int threads, int loads, int run) {}

  public CpuAlgorithms(GpuStream stream) {
    work = new HeapWork(stream);
  }

  /** Whether this is the CPU device, and takes no profile. */
  public boolean isAvailable() {
    return work.isAvailable();
  }

  /** Whether it {@link #isAvailable}, and holds each of these in a Java array. */
  public boolean accepts(DeviceArray<?>... arrays) {
    return work.accepts(arrays);
  }

  private <T> T compute(List<DeviceArray<?>> read, List<DeviceArray<?>> written, Supplier<T> code) {
    read.forEach(work::requireSound);
    AtomicReference<T> result = new AtomicReference<>();
    work.run(read, written, () -> result.set(code.get()));
    return Objects.requireNonNull(result.get());
  }

  public long wholeSum(DeviceArray<?> values) {
    return compute(List.of(values), List.of(), () -> HeapSums.wholeSum(new HeapNumbers(values)));
  }

  public double[] blockSums(DeviceArray<?> values, SumGrid grid) {
    return compute(
        List.of(values), List.of(), () -> HeapSums.blockSums(new HeapNumbers(values), grid));
  }

  /** Rounds as the {@code kernel} does. */
  public void prefixSum(DeviceArray<?> values, boolean exclusive, SinglePassScan<?> kernel) {
    work.run(
        List.of(),
        List.of(values),
        () -> {
          HeapNumbers numbers = new HeapNumbers(values);
          if (numbers.isWhole()) {
            HeapSums.wholePrefixSums(numbers, exclusive);
          } else {
            RoundedScan.Result result =
                exclusive ? RoundedScan.Result.EXCLUSIVE : RoundedScan.Result.INCLUSIVE;
            new RoundedScan(kernel, numbers, null, result, numbers).scan();
          }
        });
  }

  /** Gives the number of runs, and writes their sums only if there is room for all. */
  public int reduceByKey(
      DeviceArray<?> keys,
      DeviceArray<?> values,
      DeviceArray<?> runKeys,
      DeviceArray<?> sums,
      SinglePassScan<?> kernel) {
    return compute(
        List.of(keys, values),
        List.of(runKeys, sums),
        () -> {
          HeapNumbers terms = new HeapNumbers(values);
          boolean[] ends = new boolean[terms.length];
          int[] runsBefore =
              HeapSums.markEnds(new HeapNumbers(keys), ends, new HeapNumbers(runKeys));
          int runs = runsBefore[runsBefore.length - 1];
          if (runs > Math.min(runKeys.length(), sums.length())) {
            return runs;
          } else if (terms.isWhole()) {
            HeapSums.wholeRunSums(terms, ends, runsBefore, new HeapNumbers(sums));
          } else {
            new RoundedScan(kernel, terms, ends, RoundedScan.Result.RUNS, new HeapNumbers(sums))
                .scan();
          }
          return runs;
        });
  }

  public void sort(DeviceArray<?> keys) {
    work.run(List.of(), List.of(keys), () -> HeapSorts.sort(new HeapNumbers(keys)));
  }

  public void sortByKey(DeviceArray<?> keys, IntArray values) {
    work.run(
        List.of(),
        List.of(keys, values),
        () -> HeapSorts.sortByKey(new HeapNumbers(keys), new HeapNumbers(values)));
  }

  public void topK(DeviceArray<?> scores, IntArray indices) {
    work.run(
        List.of(scores),
        List.of(indices),
        () -> HeapSorts.topK(new HeapNumbers(scores), new HeapNumbers(indices)));
  }

  public void countWhole(DeviceArray<?> values, LongToIntFunction binOf, IntArray counts) {
    work.run(
        List.of(values),
        List.of(counts),
        () -> HeapSums.countWhole(new HeapNumbers(values), binOf, new HeapNumbers(counts)));
  }

  /** For bins that are 2^shift wide, and lie within the range of an int. */
  public void countShifted(IntArray values, int from, int shift, IntArray counts) {
    work.run(
        List.of(values),
        List.of(counts),
        () -> HeapSums.countShifted(new HeapNumbers(values), from, shift, new HeapNumbers(counts)));
  }

  public void countReal(DeviceArray<?> values, DoubleToIntFunction binOf, IntArray counts) {
    work.run(
        List.of(values),
        List.of(counts),
        () -> HeapSums.countReal(new HeapNumbers(values), binOf, new HeapNumbers(counts)));
  }

  /** For a product of m rows that is not empty. Rows may end in zeros. */
  public void multiply(int m, int k, FloatArray a, FloatArray b, FloatArray c) {
    work.run(
        List.of(a, b),
        List.of(c),
        () ->
            HeapProduct.multiply(m, k, new HeapNumbers(a), new HeapNumbers(b), new HeapNumbers(c)));
  }
}
