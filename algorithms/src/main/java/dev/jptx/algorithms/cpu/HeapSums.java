package dev.jptx.algorithms.cpu;

import dev.jptx.Warp;
import java.util.Arrays;
import java.util.function.DoubleToIntFunction;
import java.util.function.LongToIntFunction;

/** Sums and counts, but for those of {@link RoundedScan}. */
final class HeapSums {
  private HeapSums() {}

  static long wholeSum(HeapNumbers values) {
    return Arrays.stream(chunkSums(values, Chunks.of(values.length))).sum();
  }

  private static long[] chunkSums(HeapNumbers values, Chunks chunks) {
    long[] sums = new long[chunks.count()];
    chunks.forEach(
        (chunk, from, to) -> {
          long sum = 0;
          for (int i = from; i < to; i++) {
            sum += values.bits(i);
          }
          sums[chunk] = sum;
        });
    return sums;
  }

  /** The sum of each block of a grid whose threads take turns as {@code grid} says. */
  static double[] blockSums(HeapNumbers values, CpuAlgorithms.SumGrid grid) {
    double[] sums = new double[grid.blocks()];
    new Chunks(sums.length, Math.min(sums.length, Chunks.of(values.length).count()))
        .forEach(
            (chunk, from, to) -> {
              for (int block = from; block < to; block++) {
                sums[block] = reduceBlock(values, threadSums(values, grid, block));
              }
            });
    return sums;
  }

  private static double[] threadSums(HeapNumbers values, CpuAlgorithms.SumGrid grid, int block) {
    int run = grid.run();
    double[] sums = new double[grid.threads()];
    int tile = sums.length * grid.loads() * run;
    long start = (long) block * tile;
    for (; start + tile <= values.length; start += (long) grid.blocks() * tile) {
      for (int load = 0; load < grid.loads(); load++) {
        for (int i = 0; i < run; i++) {
          addRow(values, (int) start + load * sums.length * run + i, run, sums, sums.length);
        }
      }
    }
    for (; start < values.length; start += sums.length) {
      addRow(values, (int) start, 1, sums, (int) Math.min(sums.length, values.length - start));
    }
    return sums;
  }

  private static void addRow(HeapNumbers values, int first, int step, double[] sums, int threads) {
    for (int thread = 0, at = first; thread < threads; thread++, at += step) {
      sums[thread] = values.add(sums[thread], values.real(at));
    }
  }

  /** As {@code Block.reduce}: a balanced tree in each warp, and then the warps in order. */
  private static double reduceBlock(HeapNumbers type, double[] sums) {
    for (int distance = 1; distance < Warp.SIZE; distance *= 2) {
      for (int i = 0; i < sums.length; i += 2 * distance) {
        sums[i] = type.add(sums[i], sums[i + distance]);
      }
    }
    double total = sums[0];
    for (int i = Warp.SIZE; i < sums.length; i += Warp.SIZE) {
      total = type.add(total, sums[i]);
    }
    return total;
  }

  static void wholePrefixSums(HeapNumbers values, boolean exclusive) {
    Chunks chunks = Chunks.of(values.length);
    long[] sums = chunks.count() == 1 ? new long[1] : chunkSums(values, chunks);
    chunks.forEach(
        (chunk, from, to) -> {
          long sum = Arrays.stream(sums, 0, chunk).sum();
          for (int i = from; i < to; i++) {
            long through = sum + values.bits(i);
            values.setBits(i, exclusive ? sum : through);
            sum = through;
          }
        });
  }

  /** Marks the last element of each run of equal keys, and counts the runs before each chunk. */
  static int[] markEnds(HeapNumbers keys, boolean[] ends, HeapNumbers runKeys) {
    Chunks chunks = Chunks.of(keys.length);
    int[] runsBefore = new int[chunks.count() + 1];
    chunks.forEach(
        (chunk, from, to) -> {
          int runs = 0;
          for (int i = from; i < to; i++) {
            ends[i] = i + 1 == keys.length || keys.order(i) != keys.order(i + 1);
            runs += ends[i] ? 1 : 0;
          }
          runsBefore[chunk + 1] = runs;
        });
    for (int chunk = 0; chunk < chunks.count(); chunk++) {
      runsBefore[chunk + 1] += runsBefore[chunk];
    }
    chunks.forEach(
        (chunk, from, to) -> {
          for (int i = from, run = runsBefore[chunk]; i < to && run < runKeys.length; i++) {
            if (ends[i]) {
              runKeys.setBits(run++, keys.bits(i));
            }
          }
        });
    return runsBefore;
  }

  static void wholeRunSums(HeapNumbers values, boolean[] ends, int[] runsBefore, HeapNumbers sums) {
    Chunks chunks = Chunks.of(values.length);
    long[] unfinished = new long[chunks.count()];
    chunks.forEach(
        (chunk, from, to) -> {
          long sum = 0;
          for (int i = from, run = runsBefore[chunk]; i < to; i++) {
            sum += values.bits(i);
            if (ends[i]) {
              sums.setBits(run++, sum);
              sum = 0;
            }
          }
          unfinished[chunk] = sum;
        });
    for (int chunk = 0; chunk + 1 < chunks.count(); chunk++) {
      int run = runsBefore[chunk + 1];
      sums.setBits(run, sums.bits(run) + unfinished[chunk]);
    }
  }

  /**
   * {@code binOf} gives a value's bin, or a negative number for none. Each type has its own loop,
   * in which the JIT meets few such functions, and so inlines them.
   */
  static void countWhole(HeapNumbers values, LongToIntFunction binOf, HeapNumbers counts) {
    histogram(
        values,
        counts,
        (bins, from, to) -> {
          if (values.array instanceof int[] ints) {
            for (int i = from; i < to; i++) {
              count(bins, binOf.applyAsInt(ints[i]));
            }
          } else {
            long[] longs = (long[]) values.array;
            for (int i = from; i < to; i++) {
              count(bins, binOf.applyAsInt(longs[i]));
            }
          }
        });
  }

  /** For ints in bins 2^shift wide, all within the ints. The JIT merges its tests with Java's. */
  static void countShifted(HeapNumbers values, int least, int shift, HeapNumbers counts) {
    int[] ints = (int[]) values.array;
    histogram(
        values,
        counts,
        (bins, from, to) -> {
          for (int i = from; i < to; i++) {
            int bin = (ints[i] - least) >>> shift;
            if (bin >= 0 && bin < bins.length) {
              bins[bin]++;
            }
          }
        });
  }

  /** As {@link #countWhole}. */
  static void countReal(HeapNumbers values, DoubleToIntFunction binOf, HeapNumbers counts) {
    histogram(
        values,
        counts,
        (bins, from, to) -> {
          if (values.array instanceof float[] floats) {
            for (int i = from; i < to; i++) {
              count(bins, binOf.applyAsInt(floats[i]));
            }
          } else {
            double[] doubles = (double[]) values.array;
            for (int i = from; i < to; i++) {
              count(bins, binOf.applyAsInt(doubles[i]));
            }
          }
        });
  }

  private static void count(int[] bins, int bin) {
    if (bin >= 0) {
      bins[bin]++;
    }
  }

  /** Adds a part of the values' Java array to the bins. */
  private interface Counter {
    void count(int[] bins, int from, int to);
  }

  private static void histogram(HeapNumbers values, HeapNumbers counts, Counter counter) {
    Chunks chunks = Chunks.of(values.length, counts.length);
    int[][] partial = new int[chunks.count()][];
    chunks.forEach(
        (chunk, from, to) -> {
          partial[chunk] = new int[counts.length];
          counter.count(partial[chunk], values.offset + from, values.offset + to);
        });
    for (int chunk = 1; chunk < partial.length; chunk++) {
      for (int bin = 0; bin < counts.length; bin++) {
        partial[0][bin] += partial[chunk][bin];
      }
    }
    System.arraycopy(partial[0], 0, counts.array, counts.offset, counts.length);
  }
}
