package dev.jptx.algorithms;

import static dev.jptx.Gpu.dynamicSharedInts;
import static dev.jptx.Gpu.globalIdLong;

import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.LongArray;
import dev.jptx.algorithms.cpu.CpuAlgorithms;
import java.math.BigInteger;
import java.util.function.LongToIntFunction;
import java.util.function.ToIntFunction;

/** Counts the values in each of several bins of equal width. */
final class Histogram {
  /** The bins that a block counts in shared memory. */
  private static final int MOST_GATHERED = 8192;

  private final HistogramLauncher kernels;
  private final CpuAlgorithms cpu;

  Histogram(GpuStream stream) {
    kernels = new HistogramLauncher(stream);
    cpu = new CpuAlgorithms(stream);
  }

  /**
   * Bins of whole numbers. A value's bin is its distance from {@code from}, times bins over width,
   * rounded down. That ratio is {@code whole} plus a 128-bit fraction, rounded up: the error of the
   * product is then below 1 / width, so the bin is exact, and takes no division.
   */
  record WholeBins(long from, long to, int whole, long fractionHigh, long fractionLow) {
    static WholeBins of(long from, long to, long bins) {
      BigInteger width = BigInteger.valueOf(to).subtract(BigInteger.valueOf(from));
      BigInteger ratio =
          BigInteger.valueOf(bins).shiftLeft(128).add(width).subtract(BigInteger.ONE).divide(width);
      return new WholeBins(
          from,
          to,
          ratio.shiftRight(128).intValue(),
          ratio.shiftRight(64).longValue(),
          ratio.longValue());
    }

    /** Gives -1 for a value outside all bins. */
    int binOf(long value) {
      long distance = value - from;
      int bin = (int) distance * whole;
      if ((fractionHigh | fractionLow) != 0) {
        long middle = distance * fractionHigh;
        boolean carry = Long.compareUnsigned(middle + highHalf(distance, fractionLow), middle) < 0;
        bin += (int) highHalf(distance, fractionHigh) + (carry ? 1 : 0);
      }
      return value >= from && value < to ? bin : -1;
    }

    /** Of the unsigned product. */
    private static long highHalf(long x, long y) {
      return Math.multiplyHigh(x, y) + (x >> 63 & y) + (y >> 63 & x);
    }
  }

  /**
   * As {@link WholeBins}, with a fraction of 64 bits where that is exact too: while the square of
   * the width is below 2^64.
   */
  private static LongToIntFunction binsOnCpu(long from, long to, long bins) {
    long width = to - from;
    WholeBins exact = WholeBins.of(from, to, bins);
    if (width <= 2 * bins || width > 1L << 32) {
      return exact::binOf;
    }
    long fraction = exact.fractionHigh + (exact.fractionLow == 0 ? 0 : 1);
    return value ->
        value >= from && value < to ? (int) Math.multiplyHigh(value - from, fraction) : -1;
  }

  /** Bins of floating-point numbers. */
  record RealBins(double from, double to, int bins) {
    /** Multiplies first, so that a round value on an edge is not rounded into the bin below. */
    int binOf(double value) {
      int bin = Math.min((int) ((value - from) * bins / (to - from)), bins - 1);
      return value >= from && value < to ? bin : -1;
    }
  }

  void count(IntArray values, long from, long to, IntArray counts) {
    int shift = Long.numberOfTrailingZeros((to - from) / counts.length());
    boolean withinInts = from >= Integer.MIN_VALUE && to <= 1L << 31 && shift < Integer.SIZE;
    if (!cpu.accepts(values, counts)) {
      WholeBins bins = WholeBins.of(from, to, counts.length());
      kernels.countInts(prepare(values, counts), values, bins, counts);
    } else if (withinInts && counts.length() << shift == to - from) {
      cpu.countShifted(values, (int) from, shift, counts);
    } else {
      cpu.countWhole(values, binsOnCpu(from, to, counts.length()), counts);
    }
  }

  void count(LongArray values, long from, long to, IntArray counts) {
    if (cpu.accepts(values, counts)) {
      cpu.countWhole(values, binsOnCpu(from, to, counts.length()), counts);
    } else {
      WholeBins bins = WholeBins.of(from, to, counts.length());
      kernels.countLongs(prepare(values, counts), values, bins, counts);
    }
  }

  void count(FloatArray values, double from, double to, IntArray counts) {
    RealBins bins = new RealBins(from, to, (int) counts.length());
    if (cpu.accepts(values, counts)) {
      cpu.countReal(values, bins::binOf, counts);
    } else {
      kernels.countFloats(prepare(values, counts), values, bins, counts);
    }
  }

  void count(DoubleArray values, double from, double to, IntArray counts) {
    RealBins bins = new RealBins(from, to, (int) counts.length());
    if (cpu.accepts(values, counts)) {
      cpu.countReal(values, bins::binOf, counts);
    } else {
      kernels.countDoubles(prepare(values, counts), values, bins, counts);
    }
  }

  /** Clears the counts, and gives the grid that adds to them. */
  private Grid prepare(DeviceArray<?> values, IntArray counts) {
    kernels.clear(Grid.covering(counts.length()), counts);
    return Grid.blocks(GridStride.blocks(values.length()))
        .sharedBytes(gathered(counts) * Integer.BYTES);
  }

  private static int gathered(IntArray counts) {
    return (int) Math.min(counts.length(), MOST_GATHERED);
  }

  @Kernel
  static void clear(IntArray counts) {
    if (globalIdLong() < counts.length()) {
      counts.set(globalIdLong(), 0);
    }
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countInts(IntArray values, WholeBins bins, IntArray counts) {
    countBins(Numbers.of(values), value -> bins.binOf(value), counts);
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countLongs(LongArray values, WholeBins bins, IntArray counts) {
    countBins(Numbers.of(values), value -> bins.binOf(value), counts);
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countFloats(FloatArray values, RealBins bins, IntArray counts) {
    countBins(Numbers.of(values), value -> bins.binOf(value), counts);
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countDoubles(DoubleArray values, RealBins bins, IntArray counts) {
    countBins(Numbers.of(values), value -> bins.binOf(value), counts);
  }

  private static <T> void countBins(Numbers<T> values, ToIntFunction<T> binOf, IntArray counts) {
    new SharedCounts(dynamicSharedInts(gathered(counts)), counts)
        .count(
            values,
            (bins, value) -> {
              int bin = binOf.applyAsInt(value);
              if (bin >= 0) {
                bins.increment(bin);
              }
            });
  }
}
