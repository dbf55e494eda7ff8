package dev.jptx.benchmarks;

import static java.util.Comparator.comparingDouble;

import dev.jptx.benchmarks.measure.Ratios;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Compares and times each benchmark, and prints its row of Markdown as soon as it is known. */
final class TwinTable {
  private final Bench timed;
  private final List<Bench> compared;
  private final Size size;
  private final List<TwinTimes> yardstick = new ArrayList<>();
  private final List<TwinTimes> others = new ArrayList<>();

  /** Each of {@code compared} is compared with the JVM. */
  TwinTable(Bench timed, List<Bench> compared, Size size) {
    this.timed = timed;
    this.compared = compared;
    this.size = size;
  }

  /** Returns whether all results agreed. */
  boolean print() {
    System.out.println(
        "| Kernel | Results | nvcc, us | Java, us | Ratio | Without checks | Share of a copy |");
    System.out.println("|---|---" + "|--:".repeat(5) + "|");
    boolean agreed = true;
    for (Benchmark benchmark : Benchmark.values()) {
      try {
        agreed &= printRow(benchmark);
      } catch (RuntimeException e) {
        System.out.printf("| %s | FAILED: %s |%n", benchmark.kernel, e);
        agreed = false;
      }
    }
    if (agreed) {
      System.out.printf(
          "| mean of the other shapes | | | | %s | | |%n%n", Target.times(mean(others)));
      Target.print(targets());
    }
    return agreed;
  }

  private boolean printRow(Benchmark benchmark) {
    List<String> differences = new ArrayList<>(Comparison.withBaseline(benchmark, timed, size));
    for (Bench bench : compared) {
      differences.addAll(Comparison.withJvm(benchmark, bench));
    }
    Duration budget = Duration.ofMillis(size == Size.LARGE ? 1500 : 100);
    TwinTimes times = TwinTimes.of(benchmark, timed, size, budget);
    (Benchmark.YARDSTICK.contains(benchmark) ? yardstick : others).add(times);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %.1f | %.1f | %s | %s | %s |%n",
        benchmark.kernel,
        differences.isEmpty() ? "agree" : "DIFFER",
        1e6 * times.nvcc(),
        1e6 * times.checked(),
        Target.times(times.ratio()),
        Target.times(times.unchecked() / times.nvcc()),
        times.copy().isPresent() ? Math.round(100 * times.shareOfCopy().orElseThrow()) + "%" : "");
    differences.forEach(difference -> System.out.println("  " + difference));
    return differences.isEmpty();
  }

  private List<Target> targets() {
    TwinTimes worst = Collections.max(yardstick, comparingDouble(TwinTimes::ratio));
    long twice = yardstick.stream().filter(times -> times.ratio() <= 0.5).count();
    double share =
        yardstick.stream()
            .flatMapToDouble(times -> times.shareOfCopy().stream())
            .min()
            .orElseThrow();
    return List.of(
        Target.atMost("Time over nvcc's, worst", 1.03, worst.ratio(), worst.benchmark().kernel),
        Target.atMost("… mean", 1 / 1.25, mean(yardstick), ""),
        Target.judged("Kernels twice as fast", "≥ 3", String.valueOf(twice), twice >= 3),
        Target.atLeast("Streaming kernels' bandwidth over a copy's, worst", 0.9, share, ""));
  }

  private static double mean(List<TwinTimes> rows) {
    Ratios ratios = new Ratios();
    rows.forEach(row -> ratios.add(row.checked(), row.nvcc()));
    return ratios.geometricMean();
  }
}
