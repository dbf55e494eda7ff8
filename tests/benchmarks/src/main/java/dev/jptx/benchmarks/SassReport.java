package dev.jptx.benchmarks;

import dev.jptx.benchmarks.measure.Target;
import dev.jptx.benchmarks.measure.Yardstick;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The program behind {@code scripts/sass-report}. Its first argument is this module's folder. */
public final class SassReport {
  private SassReport() {}

  public static void main(String[] args) throws IOException {
    Yardstick yardstick = new Yardstick(Path.of(args[0]));
    List<String> options = Stream.of(args).skip(1).toList();
    List<Benchmark> named =
        Stream.of(Benchmark.values()).filter(one -> options.contains(one.kernel)).toList();
    if (options.isEmpty()) {
      print(measureAll(yardstick), List.of());
    } else if (options.equals(List.of("--record"))) {
      List<Rivals> all = measureAll(yardstick);
      new RecordedCounts(yardstick.module).record(all, Yardstick.ptxasRelease());
      print(all, List.of());
    } else if (named.size() == options.size()) {
      List<Rivals> chosen = Rivals.measure(named, yardstick);
      chosen.forEach(
          rivals -> List.of(rivals.nvcc(), rivals.java()).forEach(SassReport::printPaths));
      new CountTable(chosen).print();
    } else {
      System.err.println("usage: sass-report [--record | KERNEL...], where KERNEL is one of");
      System.err.println(Stream.of(Benchmark.values()).map(one -> one.kernel).toList());
      System.exit(2);
    }
  }

  static List<Rivals> measureAll(Yardstick yardstick) throws IOException {
    return Rivals.measure(List.of(Benchmark.values()), yardstick);
  }

  /**
   * Prints the targets, with {@code timed} ones after those of the counts, and then each kernel.
   */
  static void print(List<Rivals> all, List<Target> timed) {
    CountTable yardstick = new CountTable(all).only(Benchmark.YARDSTICK::contains);
    Target.print(Stream.concat(yardstick.targets().stream(), timed.stream()).toList());
    System.out.println("\nThe yardstick. Each pair is nvcc / Java.\n");
    yardstick.print();
    System.out.println("\nKernels of other shapes.\n");
    new CountTable(all).only(kernel -> !Benchmark.YARDSTICK.contains(kernel)).print();
  }

  private static void printPaths(Counts counts) {
    counts.passes().forEach(pass -> System.out.println(counts.entry() + ": " + pass));
  }
}
