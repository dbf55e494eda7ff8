package dev.jptx.benchmarks.libraries;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.DeviceException;
import dev.jptx.IntArray;
import dev.jptx.IntRange;
import dev.jptx.LongArray;
import dev.jptx.Profile;
import dev.jptx.algorithms.Algorithms;
import dev.jptx.benchmarks.measure.Result;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Steps;
import dev.jptx.benchmarks.measure.Turns;
import dev.jptx.benchmarks.measure.Yardstick;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs the algorithms and ranges beside {@link Cub}'s on the same inputs, and prints counts or
 * times.
 */
public final class CubTable {
  /**
   * One algorithm on both sides.
   *
   * @param restore queues a copy of the input over what a run left
   * @param result what the last run gave, as an array
   */
  record Row(
      String name,
      long elements,
      Runnable restore,
      Runnable ours,
      Runnable theirs,
      Supplier<Object> result) {
    /** Runs each side once through {@code meter}, and throws unless their results are equal. */
    <M> List<M> compare(Function<Runnable, M> meter) {
      List<M> measured = new ArrayList<>();
      List<Object> results = new ArrayList<>();
      for (Runnable side : List.of(ours, theirs)) {
        restore.run();
        measured.add(meter.apply(side));
        results.add(result.get());
      }
      new Result("jptx's " + name, results.get(0))
          .requireLike(new Result("CUB's", results.get(1)), 0);
      return measured;
    }
  }

  private final Device device;
  private final Algorithms algorithms;
  private final String ptx;
  private final int elements;
  private final int keys;

  /** It sums and scans {@code elements}, and sorts {@code keys}. */
  CubTable(Device device, String ptx, int elements, int keys) {
    this.device = device;
    this.algorithms = new Algorithms(device);
    this.ptx = ptx;
    this.elements = elements;
    this.keys = keys;
  }

  /** Why the device cannot run the GPU check's copy of CUB, if it cannot. */
  public static Optional<String> obstacleOn(Device device) {
    try {
      device.loadPtx(Yardstick.packaged("cub")).close();
      return Optional.empty();
    } catch (DeviceException e) {
      return Optional.of("CUB's PTX needs sm_90 and a driver for CUDA 12.3: " + e.getMessage());
    }
  }

  /** Times the algorithms beside CUB's, and returns whether the results agreed. */
  public static boolean passOn(Device device, Size size) {
    Workload work = Workload.of(size);
    return new CubTable(device, Yardstick.packaged("cub"), work.timedElements(), work.timedKeys())
        .printTimes(work.budget());
  }

  /** On a simulator. Tells whether jptx had no more of anything than CUB. */
  boolean printCounts() {
    System.out.printf(
        "%-24s%10s%26s%26s%n", "CUB / jptx", "elements", "global instructions", "sectors");
    List<Boolean> met = new ArrayList<>();
    forEachRow(
        row -> {
          List<Profile> sides = row.compare(device::profile);
          long[] instructions =
              sides.stream()
                  .mapToLong(p -> p.total().globalLoads() + p.total().globalStores())
                  .toArray();
          long[] sectors = sides.stream().mapToLong(p -> p.total().sectors()).toArray();
          System.out.printf(
              "%-24s%10d%26s%26s%n", row.name, row.elements, pair(instructions), pair(sectors));
          met.add(instructions[0] <= instructions[1] && sectors[0] <= sectors[1]);
        });
    return !met.contains(false);
  }

  private static String pair(long[] counts) {
    return "%d / %d (%.2f)".formatted(counts[1], counts[0], (double) counts[0] / counts[1]);
  }

  /** Tells whether all results agreed. */
  boolean printTimes(Duration budget) {
    System.out.printf(
        "%n%-32s%12s%12s%8s%n", "Million elements in a second", "Java", "CUB", "share");
    List<Boolean> agreed = new ArrayList<>();
    forEachRow(row -> agreed.add(Steps.allPass(List.of(() -> printTime(row, budget)))));
    return !agreed.contains(false);
  }

  /** Each run first restores its input, and the time of that is subtracted. */
  private void printTime(Row row, Duration budget) {
    row.compare(
        side -> {
          side.run();
          return side;
        });
    double[] seconds =
        Turns.time(
            device,
            budget,
            List.of(row.restore, restored(row, row.ours), restored(row, row.theirs)));
    Contest contest = new Contest(seconds[1] - seconds[0], seconds[2] - seconds[0]);
    System.out.printf("%-32s%s%n", row.name, contest.rates(1e-6 * (double) row.elements));
  }

  private static Runnable restored(Row row, Runnable side) {
    return () -> {
      row.restore.run();
      side.run();
    };
  }

  private void forEachRow(Consumer<Row> action) {
    SplittableRandom random = new SplittableRandom(1);
    try (Cub cub = new Cub(device, ptx);
        IntArray input = device.ints(random.ints(elements).toArray());
        IntArray work = device.ints(elements);
        IntArray total = device.ints(1)) {
      // Both sides bring the sum to the host.
      int[] sum = new int[1];
      Runnable theirSum = cub.sum(input, total);
      Runnable theirs =
          () -> {
            theirSum.run();
            total.copyTo(sum);
          };
      Runnable ofAlgorithms = () -> sum[0] = (int) algorithms.sum(input);
      Runnable ofRange = () -> sum[0] = device.range(0, elements).map(input::get).sum();
      action.accept(
          new Row("sum of ints", elements, () -> sum[0] = 0, ofAlgorithms, theirs, sum::clone));
      action.accept(new Row("range: sum", elements, () -> sum[0] = 0, ofRange, theirs, sum::clone));
      action.accept(rangeScan(cub, input, work));
      action.accept(rangeFilter(cub, input, work, total));
      chains(cub, input, total).forEach(action);
      action.accept(
          inPlace(
              "prefix sum of ints",
              input,
              work,
              () -> algorithms.exclusivePrefixSum(work),
              cub.exclusiveSum(work)));
    }
    try (Cub cub = new Cub(device, ptx);
        IntArray input = device.ints(random.ints(keys).toArray());
        IntArray work = device.ints(keys)) {
      action.accept(
          inPlace("sort of ints", input, work, () -> algorithms.sort(work), cub.sort(work)));
    }
    try (Cub cub = new Cub(device, ptx);
        LongArray input = device.longs(random.longs(keys, 0, 1 << 24).toArray());
        LongArray work = device.longs(keys)) {
      action.accept(
          inPlace(
              "sort of longs below 2^24",
              input,
              work,
              () -> algorithms.sort(work),
              cub.sort(work)));
    }
  }

  /** The range's scan is inclusive and CUB's exclusive, so their results are one element apart. */
  private Row rangeScan(Cub cub, IntArray input, IntArray work) {
    int n = elements;
    Runnable theirs = cub.exclusiveSum(work);
    boolean[] inclusive = new boolean[1];
    return new Row(
        "range: scan",
        n,
        () -> device.defaultStream().copy(input, work),
        () -> {
          device.range(0, n).map(input::get).scan(0, Integer::sum).into(work);
          inclusive[0] = true;
        },
        () -> {
          theirs.run();
          inclusive[0] = false;
        },
        () -> work.slice(inclusive[0] ? 0 : 1, n - 1L).toArray());
  }

  /** Both sides bring the count to the host. */
  private Row rangeFilter(Cub cub, IntArray input, IntArray kept, IntArray total) {
    int n = cub.wholeFilterTiles(elements);
    int[] count = new int[1];
    Runnable theirs = cub.keepPositive(input.slice(0, n), kept, total);
    return new Row(
        "range: filter",
        n,
        () -> device.defaultStream().copy(input, kept),
        () -> count[0] = (int) device.range(0, n).map(input::get).filter(v -> v > 0).into(kept),
        () -> {
          theirs.run();
          total.copyTo(count);
        },
        () -> kept.slice(0, count[0]).toArray());
  }

  /** Map, filter, map and sum, with the functions of {@code cub.cu}. */
  private List<Row> chains(Cub cub, IntArray all, IntArray total) {
    int n = cub.wholeFilterTiles(elements);
    IntArray input = all.slice(0, n);
    IntRange passing = device.range(0, n).map(i -> 3 * input.get(i) + 1).filter(v -> v > 0);
    Runnable separate = cub.chainWithTemporaries(input, (int) passing.count(), total);
    return List.of(
        chain("range: chain, fused", input, cub.fusedChain(input, total), total),
        chain("range: chain, 4 calls", input, separate, total));
  }

  private Row chain(String name, IntArray input, Runnable theirs, IntArray total) {
    int n = (int) input.length();
    int[] sum = new int[1];
    return new Row(
        name,
        n,
        () -> sum[0] = 0,
        () ->
            sum[0] =
                device
                    .range(0, n)
                    .map(i -> 3 * input.get(i) + 1)
                    .filter(v -> v > 0)
                    .map(v -> v >> 4)
                    .sum(),
        () -> {
          theirs.run();
          total.copyTo(sum);
        },
        sum::clone);
  }

  private <J> Row inPlace(
      String name, DeviceArray<J> input, DeviceArray<J> work, Runnable ours, Runnable theirs) {
    return new Row(
        name,
        work.length(),
        () -> device.defaultStream().copy(input, work),
        ours,
        theirs,
        work::toArray);
  }
}
