package dev.jptx.benchmarks;

import static dev.jptx.benchmarks.Variant.CHECKED;
import static dev.jptx.benchmarks.Variant.NVCC;
import static dev.jptx.benchmarks.Variant.UNCHECKED;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compares and times each benchmark, and prints its row as soon as it is known. */
final class TwinTable {
  private final Bench timed;
  private final List<Bench> compared;
  private final Size size;
  private final Ratios checkedRatios = new Ratios();
  private final Ratios uncheckedRatios = new Ratios();

  /** Each of {@code compared} is held against the JVM. */
  TwinTable(Bench timed, List<Bench> compared, Size size) {
    this.timed = timed;
    this.compared = compared;
    this.size = size;
  }

  /** Returns whether all results agreed. */
  boolean print() {
    System.out.printf(
        "%-15s%-8s%11s%11s%14s%11s%16s%n",
        "kernel", "results", "nvcc us", "Java us", "unchecked us", "Java/nvcc", "unchecked/nvcc");
    boolean agreed = true;
    for (Benchmark benchmark : Benchmark.values()) {
      try {
        agreed &= printRow(benchmark);
      } catch (RuntimeException e) {
        System.out.printf("%-15sFAILED  %s%n", benchmark.kernel, e);
        agreed = false;
      }
    }
    if (agreed) {
      System.out.printf(
          "%-59s%11.2f%16.2f%n",
          "geometric mean", checkedRatios.geometricMean(), uncheckedRatios.geometricMean());
    }
    return agreed;
  }

  private boolean printRow(Benchmark benchmark) {
    List<String> differences = new ArrayList<>(Comparison.withBaseline(benchmark, timed, size));
    for (Bench bench : compared) {
      differences.addAll(Comparison.withJvm(benchmark, bench));
    }
    Duration budget = Duration.ofMillis(size == Size.LARGE ? 2000 : 100);
    Map<Variant, Double> micros = Timing.of(benchmark, timed, size, budget);
    double nvcc = requireNonNull(micros.get(NVCC));
    double checked = requireNonNull(micros.get(CHECKED));
    double unchecked = requireNonNull(micros.get(UNCHECKED));
    System.out.printf(
        "%-15s%-8s%11.1f%11.1f%14.1f%11.2f%16.2f%n",
        benchmark.kernel,
        differences.isEmpty() ? "agree" : "DIFFER",
        nvcc,
        checked,
        unchecked,
        checkedRatios.add(checked, nvcc),
        uncheckedRatios.add(unchecked, nvcc));
    differences.forEach(difference -> System.out.println("  " + difference));
    return differences.isEmpty();
  }
}
