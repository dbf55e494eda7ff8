package dev.jptx.benchmarks.libraries;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Result;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Finds the size from which a range on Java arrays beats a parallel stream, copies included. */
final class StreamTable {
  private static final int FEWEST_ELEMENTS = 1 << 6;

  private StreamTable() {}

  /** Throws if a range and its stream disagree. */
  static void print(Device device, Workload work) {
    System.out.printf(
        "%n%-32s%12s%12s%8s%n", "Million elements in a second", "range", "stream", "share");
    printLoop(
        device,
        work,
        "2 * x + 1",
        (x, y) -> device.range(0, x.length).forEach(i -> y[i] = 2 * x[i] + 1),
        (x, y) -> IntStream.range(0, x.length).parallel().forEach(i -> y[i] = 2 * x[i] + 1));
    printLoop(
        device,
        work,
        "100 steps",
        (x, y) -> device.range(0, x.length).forEach(i -> y[i] = logistic(x[i])),
        (x, y) -> IntStream.range(0, x.length).parallel().forEach(i -> y[i] = logistic(x[i])));
  }

  private static double logistic(double start) {
    double x = start;
    for (int step = 0; step < 100; step++) {
      x = 3.7 * x * (1 - x);
    }
    return x;
  }

  private static void printLoop(
      Device device,
      Workload work,
      String name,
      BiConsumer<double[], double[]> range,
      BiConsumer<double[], double[]> stream) {
    int winsFrom = 0;
    for (int n = FEWEST_ELEMENTS; n <= work.timedKeys() / 4; n *= 4) {
      double[] x = new SplittableRandom(1).doubles(n).toArray();
      double[] ours = new double[n];
      double[] theirs = new double[n];
      Contest contest =
          Contest.of(
              device,
              work.budget().dividedBy(4),
              () -> range.accept(x, ours),
              () -> stream.accept(x, theirs));
      new Result("the range's " + name, ours).requireLike(new Result("the stream's", theirs), 0);
      System.out.printf("%-32s%s%n", name + ", " + n, contest.rates(1e-6 * n));
      if (contest.ours() >= contest.theirs()) {
        winsFrom = 0;
      } else if (winsFrom == 0) {
        winsFrom = n;
      }
    }
    System.out.println(
        name
            + (winsFrom == 0
                ? ": the stream wins at the largest size"
                : ": the range wins from " + winsFrom + " elements"));
  }
}
