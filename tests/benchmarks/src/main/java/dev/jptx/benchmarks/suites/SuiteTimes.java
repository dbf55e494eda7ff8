package dev.jptx.benchmarks.suites;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Result;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Target;
import dev.jptx.benchmarks.measure.Turns;
import dev.jptx.benchmarks.measure.Yardstick;
import dev.jptx.benchmarks.suites.Suite.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The GPU check's part for the suites: compares each program's results, and then times it. */
public final class SuiteTimes {
  private final Size size;
  private final Contender nvcc;
  private final Contender restricted;
  private final Contender java;
  private final RatioColumn time = new RatioColumn("Time");
  private final RatioColumn besideRestrict = new RatioColumn("Time beside `__restrict__`");

  private SuiteTimes(Suite suite, Device device, Size size) {
    this.size = size;
    nvcc = Contender.nvcc(Yardstick.packaged(suite.name()), device);
    restricted = Contender.nvcc(Yardstick.packaged(suite.name() + ".restrict"), device);
    java = Contender.java(suite, device);
  }

  /** Prints a table for each suite, and returns whether all results agreed. */
  public static boolean passOn(Device device, Size size) {
    boolean agreed = true;
    for (Suite suite : Suite.ALL) {
      agreed &= new SuiteTimes(suite, device, size).print(suite);
    }
    Target.print(QuantizedPrograms.besideCopies(device, size));
    System.out.println();
    return agreed;
  }

  private boolean print(Suite suite) {
    System.out.printf(
        "| %s | n | Results | nvcc, us | Java, us | Ratio | Beside restrict |%n|---|--:|---%s|%n",
        suite.name(), "|--:".repeat(4));
    boolean agreed = true;
    for (Program program : suite.programs()) {
      try {
        agreed &= printRow(program, false);
        agreed &= printRow(program, true);
      } catch (RuntimeException e) {
        System.out.printf("| %s | | FAILED: %s |%n", program, e);
        agreed = false;
      }
    }
    System.out.println();
    Limits limits = suite.limits();
    Target.print(
        List.of(
            time.mean(limits.time()),
            time.worst(limits.worstTime()),
            besideRestrict.mean(limits.timeBesideRestrict())));
    System.out.println();
    return agreed;
  }

  private boolean printRow(Program program, boolean odd) {
    int n = program.sizes().at(size, odd);
    try (Plan plan = new Plan(program, n, java.device())) {
      // Making the large inputs again would take the host longer than the GPU takes for all else.
      Runnable restore = plan.in.snapshot();
      List<Result> expected = nvcc.resultsOf(plan);
      restore.run();
      Optional<String> difference =
          Result.firstDifference(java.resultsOf(plan), expected, program.tolerance());
      double[] seconds =
          Turns.time(
              java.device(),
              Duration.ofMillis(size == Size.LARGE ? 300 : 0),
              Stream.of(nvcc, restricted, java).map(contender -> contender.bind(plan)).toList());
      System.out.printf(
          Locale.ROOT,
          "| %s | %d | %s | %.1f | %.1f | %s | %s |%n",
          program,
          n,
          difference.map(text -> "DIFFER: " + text).orElse("agree"),
          1e6 * seconds[0],
          1e6 * seconds[2],
          time.add(program, odd, seconds[2], seconds[0]),
          besideRestrict.add(program, odd, seconds[2], seconds[1]));
      return difference.isEmpty();
    }
  }
}
