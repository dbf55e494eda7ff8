package dev.jptx.benchmarks;

import dev.jptx.benchmarks.Yardstick.Sass;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prints the twins' SASS figures beside nvcc's, as Markdown. The argument is this module's folder.
 */
public final class SassReport {
  private SassReport() {}

  public static void main(String[] args) throws IOException, URISyntaxException {
    Yardstick yardstick = new Yardstick(Path.of(args[0]));
    Map<String, Sass> baseline = yardstick.sassOf(yardstick.compileBaseline());

    System.out.println(
        "SASS for sm_90. Each triple is nvcc / Java / Java with boundsChecks = false.\n");
    row(
        "Kernel",
        "Instructions",
        "Java",
        "Unchecked",
        "Registers",
        "Stack",
        "Loads",
        "128-bit",
        "Stores");
    System.out.println("|---" + "|--:".repeat(8) + "|");
    for (Benchmark benchmark : Benchmark.values()) {
      Sass nvcc = Objects.requireNonNull(baseline.get(benchmark.kernel));
      Sass checked = yardstick.sassOf(Twins.class, benchmark.kernel);
      Sass unchecked = yardstick.sassOf(UncheckedTwins.class, benchmark.kernel);
      Sass[] all = {nvcc, checked, unchecked};
      row(
          benchmark.kernel,
          triple(all, Sass::instructions),
          ratio(checked, nvcc),
          ratio(unchecked, nvcc),
          triple(all, Sass::registers),
          triple(all, Sass::stack),
          triple(all, Sass::loads),
          triple(all, Sass::wideLoads),
          triple(all, Sass::stores));
    }
  }

  private static void row(Object... cells) {
    System.out.printf("| %-14s | %17s | %5s | %9s | %12s | %9s | %12s | %9s | %9s |%n", cells);
  }

  private static String triple(Sass[] variants, ToIntFunction<Sass> figure) {
    return Stream.of(variants)
        .mapToInt(figure)
        .mapToObj(String::valueOf)
        .collect(Collectors.joining(" / "));
  }

  private static String ratio(Sass twin, Sass nvcc) {
    return String.format(Locale.ROOT, "%.2fx", (double) twin.instructions() / nvcc.instructions());
  }
}
