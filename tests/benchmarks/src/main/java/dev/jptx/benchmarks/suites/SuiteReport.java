package dev.jptx.benchmarks.suites;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Target;
import dev.jptx.benchmarks.measure.Yardstick;
import dev.jptx.benchmarks.suites.Suite.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The program behind {@code scripts/suite-report}. Its arguments are this module's folder, any
 * suites or programs to keep to, and {@code --sass} for the instructions that were counted.
 */
public final class SuiteReport {
  private final Suite suite;
  private final Yardstick yardstick;
  private final Path baseline;
  private final boolean printsSass;
  private final RatioColumn sass = new RatioColumn("SASS for an element");
  private final RatioColumn global = new RatioColumn("Global instructions");
  private final RatioColumn sectors = new RatioColumn("Sectors");

  private SuiteReport(Suite suite, Yardstick yardstick, boolean printsSass) throws IOException {
    this.suite = suite;
    this.yardstick = yardstick;
    this.printsSass = printsSass;
    baseline = yardstick.compile(suite.name());
  }

  public static void main(String[] args) throws IOException {
    List<String> names = Stream.of(args).skip(1).filter(word -> !word.equals("--sass")).toList();
    List<String> known =
        Suite.ALL.stream()
            .flatMap(
                suite ->
                    Stream.concat(
                        Stream.of(suite.name()), suite.programs().stream().map(Program::name)))
            .toList();
    if (!known.containsAll(names)) {
      System.err.println("usage: suite-report [--sass] [NAME...], where NAME is one of " + known);
      System.exit(2);
    }
    for (Suite suite : Suite.ALL) {
      boolean whole = names.isEmpty() || names.contains(suite.name());
      List<Program> chosen =
          suite.programs().stream().filter(one -> whole || names.contains(one.name())).toList();
      if (!chosen.isEmpty()) {
        new SuiteReport(suite, new Yardstick(Path.of(args[0])), List.of(args).contains("--sass"))
            .print(chosen);
      }
    }
  }

  private void print(List<Program> programs) throws IOException {
    System.out.printf("%s. Each pair is nvcc / Java.%n%n", suite.name());
    System.out.println(
        "| Program | n | Entries | SASS for an element | Ratio | Global instructions | Sectors"
            + " | Registers |\n|---|--:|---"
            + "|--:".repeat(5)
            + "|");
    for (Program program : programs) {
      try (Device simulator = ScaleModel.open(Device::fastSimulator, program, Size.MODEL)) {
        printRow(program, false, simulator);
        printRow(program, true, simulator);
      }
    }
    System.out.println();
    Limits limits = suite.limits();
    Target.print(
        List.of(
            sass.mean(limits.sass()),
            sass.worst(limits.worstCount()),
            global.mean(limits.globalInstructions()),
            global.worst(limits.worstCount()),
            sectors.mean(limits.sectors()),
            sectors.worst(limits.worstCount())));
    System.out.println();
  }

  private void printRow(Program program, boolean odd, Device simulator) throws IOException {
    int n = program.sizes().at(Size.MODEL, odd);
    Contender rival = Contender.nvcc(Files.readString(baseline), simulator);
    ProgramCounts nvcc = ProgramCounts.of(program, n, rival, kernel -> baseline, yardstick);
    ProgramCounts java =
        ProgramCounts.of(
            program,
            n,
            Contender.java(suite, simulator),
            kernel -> yardstick.ptxOf(suite.kernels(), kernel),
            yardstick);
    if (printsSass) {
      Stream.of(nvcc, java).flatMap(one -> one.passes().stream()).forEach(System.out::println);
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %d | %s | %.2f / %.2f | %s | %s | %s | %d / %d |%n",
        program,
        n,
        String.join(", ", java.entries().stream().map(SuiteReport::kindOf).toList()),
        nvcc.sass(),
        java.sass(),
        sass.add(program, odd, java.sass(), nvcc.sass()),
        global.add(program, odd, java.globalInstructions(), nvcc.globalInstructions()),
        sectors.add(program, odd, java.sectors(), nvcc.sectors()),
        nvcc.registers(),
        java.registers());
  }

  /** What follows the kernel's name. */
  private static String kindOf(String entry) {
    String kind = entry.replaceFirst("jptx_[^_]+_?", "");
    return kind.isEmpty() ? "general" : kind;
  }
}
