package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Result;
import dev.jptx.benchmarks.measure.Size;
import java.util.ArrayList;
import java.util.List;

/** Finds where the builds of a benchmark disagree. */
final class Comparison {
  private Comparison() {}

  /** Compares every build on the bench with the Java method on the JVM, at the small size. */
  static List<String> withJvm(Benchmark benchmark, Bench bench) {
    try (Device jvm = Device.jvm()) {
      Result expected = new Bench(jvm, "").resultOf(benchmark, BenchmarkBuild.CHECKED, Size.SMALL);
      return differences(benchmark, bench, Size.SMALL, expected, BenchmarkBuild.values());
    }
  }

  /** Compares the twins with nvcc's kernel, which is quick enough at any size. */
  static List<String> withBaseline(Benchmark benchmark, Bench bench, Size size) {
    Result expected = bench.resultOf(benchmark, BenchmarkBuild.NVCC, size);
    return differences(
        benchmark, bench, size, expected, BenchmarkBuild.CHECKED, BenchmarkBuild.UNCHECKED);
  }

  private static List<String> differences(
      Benchmark benchmark, Bench bench, Size size, Result expected, BenchmarkBuild... builds) {
    List<String> differences = new ArrayList<>();
    for (BenchmarkBuild build : builds) {
      Result actual = bench.resultOf(benchmark, build, size);
      actual.differenceFrom(expected, benchmark.tolerance()).ifPresent(differences::add);
    }
    return differences;
  }
}
