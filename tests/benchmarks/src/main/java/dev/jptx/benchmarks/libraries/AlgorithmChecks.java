package dev.jptx.benchmarks.libraries;

import dev.jptx.Device;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.IntArray;
import dev.jptx.LongArray;
import dev.jptx.algorithms.Algorithms;
import dev.jptx.benchmarks.measure.Result;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Steps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The algorithms against plain Java, and the times of those and of copies. */
public final class AlgorithmChecks {
  private final Device device;
  private final Algorithms algorithms;
  private final Workload work;
  private final SplittableRandom random = new SplittableRandom(1);

  private AlgorithmChecks(Device device, Workload work) {
    this.device = device;
    this.algorithms = new Algorithms(device);
    this.work = work;
  }

  /** Runs every step, even after one has failed, and returns whether all passed. */
  public static boolean passOn(Device device, Size size) {
    Workload work = Workload.of(size);
    AlgorithmChecks checks = new AlgorithmChecks(device, work);
    List<Runnable> steps = new ArrayList<>(new TypeChecks(device, work.groupedKeys()).steps());
    steps.addAll(
        List.of(
            checks::sums,
            checks::roundedSums,
            checks::sorts,
            checks::products,
            () -> GemmTable.print(device, work),
            () -> CopyTable.print(device, work),
            () -> StreamTable.print(device, work)));
    return Steps.allPass(steps);
  }

  private void sums() {
    int[] ints = random.ints(work.elements()).toArray();
    long[] longs = random.longs(work.elements()).toArray();
    try (IntArray narrow = device.ints(ints);
        LongArray wide = device.longs(longs)) {
      expect(
          "sum",
          new long[] {algorithms.sum(narrow), algorithms.sum(wide)},
          new long[] {IntStream.of(ints).asLongStream().sum(), LongStream.of(longs).sum()});
      algorithms.prefixSum(narrow);
      Arrays.parallelPrefix(ints, Integer::sum);
      expect("prefixSum of ints", narrow.toArray(), ints);
      algorithms.prefixSum(wide.slice(1, longs.length - 1));
      Arrays.parallelPrefix(longs, 1, longs.length, Long::sum);
      expect("prefixSum of a slice of longs", wide.toArray(), longs);
    }
  }

  /** Only on a GPU do tiles end in many orders, which must not show in the bits. */
  private void roundedSums() {
    double[] values = random.doubles(work.elements()).toArray();
    double[] inLoop = values.clone();
    Arrays.parallelPrefix(inLoop, Double::sum);
    try (DoubleArray first = device.doubles(values);
        DoubleArray second = device.doubles(values)) {
      algorithms.prefixSum(first);
      algorithms.prefixSum(second);
      Result result = new Result("prefixSum of doubles", first.toArray());
      result.requireLike(new Result("plain Java", inLoop), 1e-9);
      result.requireLike(new Result("a second run", second.toArray()), 0);
      System.out.println("prefixSum of doubles: close to plain Java's, and the same twice");
    }
  }

  private void sorts() {
    float[] floats = new float[work.keys()];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = Float.intBitsToFloat(random.nextInt());
    }
    double[] doubles = random.longs(work.keys()).mapToDouble(Double::longBitsToDouble).toArray();
    try (FloatArray narrow = device.floats(floats);
        DoubleArray wide = device.doubles(doubles)) {
      algorithms.sort(narrow);
      Arrays.parallelSort(floats);
      expect("sort of floats", narrow.toArray(), floats);
      algorithms.sort(wide);
      Arrays.parallelSort(doubles);
      expect("sort of doubles", wide.toArray(), doubles);
    }
  }

  private void products() {
    ProductShape shape = work.checked();
    float[] expected = shape.multiply(shape.randomA(), shape.randomB());
    for (GemmTable.Format<?> format : GemmTable.formats(device)) {
      try (FloatArray c = device.floats(expected.length)) {
        format.withOperands(shape, (a, b, into) -> into.accept(c));
        expect("gemm of " + format.name(), c.toArray(), expected);
      }
    }
  }

  static void expect(String name, Object actual, Object expected) {
    new Result(name, actual).requireLike(new Result("plain Java", expected), 0);
    System.out.println(name + ": equal to plain Java's");
  }
}
