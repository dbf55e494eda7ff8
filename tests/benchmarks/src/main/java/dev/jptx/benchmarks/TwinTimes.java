package dev.jptx.benchmarks;

import dev.jptx.ByteArray;
import dev.jptx.benchmarks.Benchmark.Launch;
import dev.jptx.benchmarks.measure.Inputs;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Turns;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/**
 * The seconds of each build of a benchmark, on the same arrays.
 *
 * @param copy for a streaming kernel, those of a copy within the device that moves as many bytes
 */
record TwinTimes(
    Benchmark benchmark, double nvcc, double checked, double unchecked, OptionalDouble copy) {
  static TwinTimes of(Benchmark benchmark, Bench bench, Size size, Duration budget) {
    try (Inputs inputs = new Inputs(bench.device)) {
      Launch launch = benchmark.prepare(size, inputs);
      long half = benchmark.streamedBytes(inputs) / 2;
      try (ByteArray source = bench.device.bytes(half);
          ByteArray target = bench.device.bytes(half)) {
        List<Runnable> rivals = new ArrayList<>();
        for (BenchmarkBuild build :
            List.of(BenchmarkBuild.NVCC, BenchmarkBuild.CHECKED, BenchmarkBuild.UNCHECKED)) {
          rivals.add(bench.launcher(benchmark, build, launch));
        }
        if (half > 0) {
          rivals.add(() -> bench.device.defaultStream().copy(source, target));
        }
        double[] seconds = Turns.time(bench.device, budget, rivals);
        return new TwinTimes(
            benchmark,
            seconds[0],
            seconds[1],
            seconds[2],
            half > 0 ? OptionalDouble.of(seconds[3]) : OptionalDouble.empty());
      }
    }
  }

  double ratio() {
    return checked / nvcc;
  }

  /** The twin's bandwidth over the copy's. */
  OptionalDouble shareOfCopy() {
    return copy.stream().map(seconds -> seconds / checked).findFirst();
  }
}
