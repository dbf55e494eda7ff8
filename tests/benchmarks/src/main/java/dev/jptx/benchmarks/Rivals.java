package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Yardstick;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The counts of a CUDA C kernel and of its twin. */
record Rivals(Benchmark benchmark, Counts nvcc, Counts java) {
  static List<Rivals> measure(Collection<Benchmark> benchmarks, Yardstick yardstick)
      throws IOException {
    try (Device simulator = Device.fastSimulator()) {
      Bench bench = new Bench(simulator, Files.readString(yardstick.baseline()));
      List<Rivals> all = new ArrayList<>();
      for (Benchmark benchmark : benchmarks) {
        all.add(
            new Rivals(
                benchmark,
                Counts.of(benchmark, BenchmarkBuild.NVCC, bench, yardstick),
                Counts.of(benchmark, BenchmarkBuild.CHECKED, bench, yardstick)));
      }
      return all;
    }
  }

  /** The twin's figure over nvcc's. */
  double ratio(ToDoubleFunction<Counts> figure) {
    double ours = figure.applyAsDouble(java);
    double theirs = figure.applyAsDouble(nvcc);
    return ours == theirs ? 1 : ours / theirs;
  }
}
