package dev.jptx.algorithms;

import dev.jptx.BooleanArray;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.LongArray;
import dev.jptx.algorithms.cpu.CpuAlgorithms;
import dev.jptx.runtime.collective.Monoid;
import dev.jptx.runtime.collective.SinglePassScan;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * Sums the values of each run of equal keys. One scan marks where runs end and gathers their keys,
 * and a second sums between the marks. So each type needs two kernels, and not each pair of types.
 */
final class ReduceByKey {
  private final GpuStream stream;
  private final Device device;
  private final ReduceByKeyLauncher kernels;
  private final CpuAlgorithms cpu;

  ReduceByKey(GpuStream stream) {
    this.stream = stream;
    device = stream.device();
    kernels = new ReduceByKeyLauncher(stream);
    cpu = new CpuAlgorithms(stream);
  }

  /** A stretch of elements: how many runs end in it, and the sum of what follows the last end. */
  record Stretch<T>(int runs, T open) {}

  /** The segmented sum. */
  record Stretches<T>(NumberType<T> type) implements Monoid<Stretch<T>> {
    @Override
    public Stretch<T> identity() {
      return new Stretch<>(0, type.identity());
    }

    @Override
    public Stretch<T> combine(Stretch<T> earlier, Stretch<T> later) {
      T open = later.runs == 0 ? type.combine(earlier.open, later.open) : later.open;
      return new Stretch<>(earlier.runs + later.runs, open);
    }

    @Override
    public boolean isExact() {
      return type.isExact();
    }

    @Override
    public int[] toWords(Stretch<T> value) {
      int[] words = Arrays.copyOf(type.toWords(value.open), type.words() + 1);
      words[type.words()] = value.runs;
      return words;
    }

    @Override
    public Stretch<T> fromWords(IntUnaryOperator word) {
      return new Stretch<>(word.applyAsInt(type.words()), type.fromWords(word));
    }
  }

  /** Gives the number of runs, and writes their sums only if there is room for all. */
  <K> int reduce(
      DeviceArray<K> keys, DeviceArray<?> values, DeviceArray<K> runKeys, DeviceArray<?> sums) {
    long last = keys.length() - 1;
    if (last < 0) {
      return 0;
    }
    if (cpu.accepts(keys, values, runKeys, sums)) {
      // Only for floating-point values does the kernel's grouping matter.
      NumberType<?> type =
          values instanceof FloatArray ? new NumberType.Float32() : new NumberType.Float64();
      return cpu.reduceByKey(
          keys, values, runKeys, sums, new SinglePassScan<>(new Stretches<>(type)));
    }
    try (BooleanArray ends = device.booleans(keys.length())) {
      ends.set(last, true);
      int runs = markEnds(keys, runKeys, ends) + 1;
      if (runs <= runKeys.length()) {
        stream.copy(keys.slice(last, 1), runKeys.slice(runs - 1, 1));
      }
      if (runs <= Math.min(runKeys.length(), sums.length())) {
        sumRuns(values, sums, ends);
      }
      return runs;
    }
  }

  /** Covers all runs but the last, and gives their number. Each key that it tests has a next. */
  private int markEnds(DeviceArray<?> keys, DeviceArray<?> runKeys, BooleanArray ends) {
    return new SinglePassScan<>(new NumberType.Int32())
        .total(
            device,
            keys.length() - 1,
            (grid, statuses) -> {
              if (keys instanceof IntArray ints) {
                kernels.markInts(grid, ints, (IntArray) runKeys, ends, statuses);
              } else if (keys instanceof LongArray longs) {
                kernels.markLongs(grid, longs, (LongArray) runKeys, ends, statuses);
              } else if (keys instanceof FloatArray floats) {
                kernels.markFloats(grid, floats, (FloatArray) runKeys, ends, statuses);
              } else {
                kernels.markDoubles(
                    grid, (DoubleArray) keys, (DoubleArray) runKeys, ends, statuses);
              }
            });
  }

  private void sumRuns(DeviceArray<?> values, DeviceArray<?> sums, BooleanArray ends) {
    if (values instanceof IntArray ints) {
      sumRuns(new NumberType.Int32(), kernels::sumInts, ints, (IntArray) sums, ends);
    } else if (values instanceof LongArray longs) {
      sumRuns(new NumberType.Int64(), kernels::sumLongs, longs, (LongArray) sums, ends);
    } else if (values instanceof FloatArray floats) {
      sumRuns(new NumberType.Float32(), kernels::sumFloats, floats, (FloatArray) sums, ends);
    } else {
      sumRuns(
          new NumberType.Float64(),
          kernels::sumDoubles,
          (DoubleArray) values,
          (DoubleArray) sums,
          ends);
    }
  }

  private interface RunSummer<A> {
    void launch(Grid grid, A values, A sums, BooleanArray ends, LongArray statuses);
  }

  private <A> void sumRuns(
      NumberType<?> type, RunSummer<A> kernel, A values, A sums, BooleanArray ends) {
    new SinglePassScan<>(new Stretches<>(type))
        .launch(
            device,
            ends.length(),
            (grid, statuses) -> kernel.launch(grid, values, sums, ends, statuses));
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void markInts(IntArray keys, IntArray runKeys, BooleanArray ends, LongArray statuses) {
    mark(Numbers.of(keys), Numbers.of(runKeys), ends, statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void markLongs(LongArray keys, LongArray runKeys, BooleanArray ends, LongArray statuses) {
    mark(Numbers.of(keys), Numbers.of(runKeys), ends, statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void markFloats(
      FloatArray keys, FloatArray runKeys, BooleanArray ends, LongArray statuses) {
    mark(Numbers.of(keys), Numbers.of(runKeys), ends, statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void markDoubles(
      DoubleArray keys, DoubleArray runKeys, BooleanArray ends, LongArray statuses) {
    mark(Numbers.of(keys), Numbers.of(runKeys), ends, statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void sumInts(IntArray values, IntArray sums, BooleanArray ends, LongArray statuses) {
    sum(Numbers.of(values), Numbers.of(sums), ends, statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void sumLongs(LongArray values, LongArray sums, BooleanArray ends, LongArray statuses) {
    sum(Numbers.of(values), Numbers.of(sums), ends, statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void sumFloats(FloatArray values, FloatArray sums, BooleanArray ends, LongArray statuses) {
    sum(Numbers.of(values), Numbers.of(sums), ends, statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void sumDoubles(
      DoubleArray values, DoubleArray sums, BooleanArray ends, LongArray statuses) {
    sum(Numbers.of(values), Numbers.of(sums), ends, statuses);
  }

  private static <T> void mark(
      Numbers<T> keys, Numbers<T> runKeys, BooleanArray ends, LongArray statuses) {
    new SinglePassScan<>(new NumberType.Int32())
        .run(
            statuses,
            keys.length() - 1,
            0,
            i -> keys.orderAt(i) != keys.orderAt(i + 1) ? 1 : 0,
            (i, run, end) -> {
              if (end != 0) {
                ends.set(i, true);
                if (run < runKeys.length()) {
                  runKeys.set(run, keys.get(i));
                }
              }
            });
  }

  private static <T> void sum(
      Numbers<T> values, Numbers<T> sums, BooleanArray ends, LongArray statuses) {
    NumberType<T> type = values.type();
    Stretches<T> stretches = new Stretches<>(type);
    new SinglePassScan<>(stretches)
        .run(
            statuses,
            values.length(),
            stretches.identity(),
            i -> {
              T value = values.get(i);
              return ends.get(i) ? new Stretch<>(1, type.identity()) : new Stretch<>(0, value);
            },
            (i, before, own) -> {
              if (own.runs != 0) {
                sums.set(before.runs, type.combine(before.open, values.get(i)));
              }
            });
  }
}
