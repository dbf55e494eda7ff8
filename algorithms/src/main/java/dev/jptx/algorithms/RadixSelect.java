package dev.jptx.algorithms;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.sharedInts;
import static dev.jptx.Gpu.threadIdxX;

import dev.jptx.Block;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.LongArray;
import dev.jptx.runtime.collective.SinglePassScan;
import java.util.function.LongFunction;

/**
 * Finds the k largest scores. A score's <em>rank</em> is its order reversed, so the best is least.
 * Histograms of the ranks' leading bits narrow down the interval that holds the k-th, until few
 * candidates are left. A scan gathers those in the order of their indices, and a stable sort ends.
 *
 * <p>The host reads the histograms. In a graph it cannot, so a kernel does, down to the last bit.
 */
final class RadixSelect {
  private static final int DIGIT_BITS = 11;

  /** Sorting so many costs less than reading all scores again. */
  private static final int FEW = 4096;

  /** In the array {@code narrowed}: the interval's least rank, and the scores that are better. */
  private static final int LOW = 0;

  private static final int BETTER = 1;

  private final GpuStream stream;
  private final Device device;
  private final RadixSelectLauncher kernels;
  private final RadixSort sorter;

  RadixSelect(GpuStream stream, RadixSort sorter) {
    this.stream = stream;
    this.sorter = sorter;
    device = stream.device();
    kernels = new RadixSelectLauncher(stream);
  }

  /**
   * The scores whose ranks are below {@code low}, and the first {@code tied} of those from {@code
   * low} to {@code high}, both unsigned.
   */
  record Candidates(
      long low, long high, int tied, LongArray narrowed, LongArray ranks, IntArray indices) {
    /** With what only the device knows. */
    Candidates resolved() {
      long shift = offset(narrowed, LOW);
      int stillWanted = tied - (int) offset(narrowed, BETTER);
      return new Candidates(low + shift, high + shift, stillWanted, narrowed, ranks, indices);
    }
  }

  /** The array is empty if the host has done the narrowing. */
  private static long offset(LongArray narrowed, int which) {
    return which < narrowed.length() ? narrowed.get(which) : 0;
  }

  private interface RankCounter<A> {
    void launch(Grid grid, A scores, long low, LongArray narrowed, int shift, IntArray counts);
  }

  private interface CandidateGatherer<A> {
    void launch(Grid grid, A scores, Candidates candidates, LongArray statuses);
  }

  void select(IntArray scores, IntArray indices) {
    select(scores, indices, Integer.SIZE, kernels::countInts, kernels::gatherInts);
  }

  void select(LongArray scores, IntArray indices) {
    select(scores, indices, Long.SIZE, kernels::countLongs, kernels::gatherLongs);
  }

  void select(FloatArray scores, IntArray indices) {
    select(scores, indices, Float.SIZE, kernels::countFloats, kernels::gatherFloats);
  }

  void select(DoubleArray scores, IntArray indices) {
    select(scores, indices, Double.SIZE, kernels::countDoubles, kernels::gatherDoubles);
  }

  private <A extends DeviceArray<?>> void select(
      A scores, IntArray indices, int bits, RankCounter<A> counter, CandidateGatherer<A> gatherer) {
    if (indices.length() == 0) {
      return;
    }
    try (LongArray narrowed = device.longs(stream.isCapturing() ? 2 : 0)) {
      select(scores, indices, bits, counter, gatherer, narrowed);
    }
  }

  private <A extends DeviceArray<?>> void select(
      A scores,
      IntArray indices,
      int bits,
      RankCounter<A> counter,
      CandidateGatherer<A> gatherer,
      LongArray narrowed) {
    long k = indices.length();
    // The k-th rank is among the `tied` from `low` on that differ only in their `open` last bits.
    long low = 0;
    int open = bits;
    long better = 0;
    long tied = scores.length();
    while (open > 0 && better + tied > Math.max(2 * k, FEW)) {
      int width = Math.min(DIGIT_BITS, open);
      open -= width;
      try (IntArray bins = device.ints(1 << width)) {
        counter.launch(
            Grid.blocks(GridStride.blocks(scores.length())), scores, low, narrowed, open, bins);
        if (narrowed.length() > 0) {
          kernels.narrow(Grid.blocks(1), bins, (int) k, open, narrowed);
          continue;
        }
        int[] counts = bins.toArray();
        int digit = 0;
        while (better + counts[digit] < k) {
          better += counts[digit++];
        }
        tied = counts[digit];
        low += (long) digit << open;
      }
    }
    long high = open == 0 ? low : low | (-1L >>> (Long.SIZE - open));
    int taken = (int) (open == 0 ? k - better : tied);
    try (LongArray ranks = device.uninitialized(LongArray.class, better + taken);
        IntArray found = device.uninitialized(IntArray.class, ranks.length())) {
      Candidates candidates = new Candidates(low, high, taken, narrowed, ranks, found);
      scan()
          .launch(
              device,
              scores.length(),
              (grid, statuses) -> gatherer.launch(grid, scores, candidates, statuses));
      sorter.sort(ranks, found, bits / Byte.SIZE);
      stream.copy(found.slice(0, k), indices);
    }
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countInts(IntArray scores, long low, LongArray narrowed, int shift, IntArray counts) {
    countRanks(Numbers.of(scores), low + offset(narrowed, LOW), shift, counts);
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countLongs(
      LongArray scores, long low, LongArray narrowed, int shift, IntArray counts) {
    countRanks(Numbers.of(scores), low + offset(narrowed, LOW), shift, counts);
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countFloats(
      FloatArray scores, long low, LongArray narrowed, int shift, IntArray counts) {
    countRanks(Numbers.of(scores), low + offset(narrowed, LOW), shift, counts);
  }

  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void countDoubles(
      DoubleArray scores, long low, LongArray narrowed, int shift, IntArray counts) {
    countRanks(Numbers.of(scores), low + offset(narrowed, LOW), shift, counts);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void gatherInts(IntArray scores, Candidates candidates, LongArray statuses) {
    gather(Numbers.of(scores), candidates.resolved(), statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void gatherLongs(LongArray scores, Candidates candidates, LongArray statuses) {
    gather(Numbers.of(scores), candidates.resolved(), statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void gatherFloats(FloatArray scores, Candidates candidates, LongArray statuses) {
    gather(Numbers.of(scores), candidates.resolved(), statuses);
  }

  @Kernel(block = SinglePassScan.THREADS, boundsChecks = false)
  static void gatherDoubles(DoubleArray scores, Candidates candidates, LongArray statuses) {
    gather(Numbers.of(scores), candidates.resolved(), statuses);
  }

  /** Moves on to the bin that holds the k-th score. Each thread searches a run of bins. */
  @Kernel(block = GridStride.THREADS, boundsChecks = false)
  static void narrow(IntArray counts, int k, int shift, LongArray narrowed) {
    int run = (1 << DIGIT_BITS) / GridStride.THREADS;
    int first = threadIdxX() * run;
    int end = (int) Math.min(first + run, counts.length());
    int own = 0;
    for (int digit = first; digit < end; digit++) {
      own += counts.get(digit);
    }
    int better = Block.exclusiveScan(own, (int) narrowed.get(BETTER), Integer::sum);
    barrier();
    for (int digit = first; digit < end && better < k; digit++) {
      int through = better + counts.get(digit);
      if (through >= k) {
        narrowed.set(LOW, narrowed.get(LOW) + ((long) digit << shift));
        narrowed.set(BETTER, better);
      }
      better = through;
    }
  }

  private static <T> void countRanks(Numbers<T> scores, long low, int shift, IntArray counts) {
    new SharedCounts(sharedInts(1 << DIGIT_BITS), counts)
        .count(
            scores,
            (bins, score) -> {
              long digit = (rank(scores.type(), score) - low) >>> shift;
              if (Long.compareUnsigned(digit, counts.length()) < 0) {
                bins.increment((int) digit & ((1 << DIGIT_BITS) - 1));
              }
            });
  }

  /** It counts better scores in the low half of a {@code long}, and tied ones in the high half. */
  private static SinglePassScan<Long> scan() {
    return new SinglePassScan<>(new NumberType.Int64());
  }

  private static <T> void gather(Numbers<T> scores, Candidates candidates, LongArray statuses) {
    LongFunction<Long> counted =
        i -> {
          long rank = rank(scores.type(), scores.get(i));
          long better = Long.compareUnsigned(rank, candidates.low) < 0 ? 1 : 0;
          long tied =
              Long.compareUnsigned(rank - candidates.low, candidates.high - candidates.low) <= 0
                  ? 1
                  : 0;
          return better | tied << Integer.SIZE;
        };
    scan()
        .run(
            statuses,
            scores.length(),
            0L,
            counted,
            (i, before, own) -> {
              int tiedBefore = (int) (before >>> Integer.SIZE);
              int to = before.intValue() + Math.min(tiedBefore, candidates.tied);
              if (own != 0
                  && (own == 1 || tiedBefore < candidates.tied)
                  && to < candidates.ranks.length()) {
                // The sort takes them for signed.
                candidates.ranks.set(to, rank(scores.type(), scores.get(i)) ^ Long.MIN_VALUE);
                candidates.indices.set(to, (int) i);
              }
            });
  }

  private static <T> long rank(NumberType<T> type, T score) {
    return type.order(score) ^ type.order(type.greatest());
  }
}
