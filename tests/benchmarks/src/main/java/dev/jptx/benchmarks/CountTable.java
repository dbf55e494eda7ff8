package dev.jptx.benchmarks;

import static dev.jptx.benchmarks.Benchmark.BRIGHTEN;
import static dev.jptx.benchmarks.Benchmark.HASH_PARTITION;
import static dev.jptx.benchmarks.Benchmark.MATMUL_NAIVE;
import static dev.jptx.benchmarks.Benchmark.NBODY;
import static dev.jptx.benchmarks.Benchmark.RESHAPE_HALF;
import static dev.jptx.benchmarks.Benchmark.SAXPY;
import static java.util.Comparator.comparingDouble;

import dev.jptx.benchmarks.measure.Ratios;
import dev.jptx.benchmarks.measure.Target;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The counts of some kernels, one by one and against the targets. */
record CountTable(List<Rivals> rows) {
  private static final Set<Benchmark> MERGEABLE =
      EnumSet.of(SAXPY, BRIGHTEN, RESHAPE_HALF, HASH_PARTITION, MATMUL_NAIVE, NBODY);

  CountTable only(Predicate<Benchmark> chosen) {
    return new CountTable(rows.stream().filter(row -> chosen.test(row.benchmark())).toList());
  }

  /** For the rows of the yardstick. */
  List<Target> targets() {
    int stack = rows.stream().mapToInt(row -> row.java().stack()).max().orElseThrow();
    return List.of(
        Target.atMost(
            "SASS instructions for an element, mean", 0.9, mean(Counts::instructions), ""),
        only(kernel -> !kernel.indexesByData()).highest("… worst", 1.15, Counts::instructions),
        only(Benchmark::indexesByData)
            .highest("… worst where an index comes from data", 1.3, Counts::instructions),
        Target.atMost(
            "Global-memory instructions, mean of six",
            0.5,
            only(MERGEABLE::contains).mean(Counts::globalInstructions),
            ""),
        highest("… worst of all", 1, Counts::globalInstructions),
        highest("Sectors, worst", 1, Counts::sectors),
        lowest("Loads in flight before the first use, worst", 1, Counts::bytesInFlight),
        lowest("Occupancy, worst", 0.75, Counts::occupancy),
        Target.judged("Stack", "none", stack + " bytes", stack == 0));
  }

  private double mean(ToDoubleFunction<Counts> figure) {
    Ratios ratios = new Ratios();
    rows.forEach(
        row -> ratios.add(figure.applyAsDouble(row.java()), figure.applyAsDouble(row.nvcc())));
    return ratios.geometricMean();
  }

  private Target highest(String measure, double limit, ToDoubleFunction<Counts> figure) {
    double worst = Collections.max(rows, comparingDouble(row -> row.ratio(figure))).ratio(figure);
    return Target.atMost(measure, limit, worst, names(row -> row.ratio(figure) > limit));
  }

  private Target lowest(String measure, double limit, ToDoubleFunction<Counts> figure) {
    double worst = Collections.min(rows, comparingDouble(row -> row.ratio(figure))).ratio(figure);
    return Target.atLeast(measure, limit, worst, names(row -> row.ratio(figure) < limit));
  }

  private String names(Predicate<Rivals> missed) {
    return String.join(
        ", ", rows.stream().filter(missed).map(row -> row.benchmark().kernel).toList());
  }

  /** As Markdown. */
  void print() {
    System.out.println(
        "| Kernel | Entry | SASS for an element | Ratio | Global instructions | Sectors"
            + " | Bytes in flight | Registers | Occupancy, % |");
    System.out.println("|---|---" + "|--:".repeat(7) + "|");
    for (Rivals row : rows) {
      Counts nvcc = row.nvcc();
      Counts java = row.java();
      System.out.printf(
          Locale.ROOT,
          "| %s | %s | %.2f / %.2f | %.2fx | %d / %d | %d / %d | %d / %d | %d / %d | %d / %d |%n",
          row.benchmark().kernel,
          java.entry()
              .replaceFirst(".*" + row.benchmark().kernel + "_?", "")
              .replaceFirst("^$", "general"),
          nvcc.instructions(),
          java.instructions(),
          row.ratio(Counts::instructions),
          nvcc.globalInstructions(),
          java.globalInstructions(),
          nvcc.sectors(),
          java.sectors(),
          nvcc.bytesInFlight(),
          java.bytesInFlight(),
          nvcc.registers(),
          java.registers(),
          nvcc.occupancy(),
          java.occupancy());
    }
    System.out.printf(
        "| geometric mean | | | %s | %s | %s | | | |%n",
        Target.times(mean(Counts::instructions)),
        Target.times(mean(Counts::globalInstructions)),
        Target.times(mean(Counts::sectors)));
  }
}
