package dev.jptx.benchmarks;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.Profile;
import dev.jptx.PtxKernel;
import dev.jptx.PtxModule;
import dev.jptx.benchmarks.Benchmark.Launch;
import dev.jptx.benchmarks.measure.Inputs;
import dev.jptx.benchmarks.measure.Launchers;
import dev.jptx.benchmarks.measure.Result;
import dev.jptx.benchmarks.measure.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs any build of any benchmark on one device. */
final class Bench {
  final Device device;
  private final String baselinePtx;
  private final TwinsLauncher twins;
  private final ExtraTwinsLauncher extraTwins;
  private final UncheckedTwinsLauncher unchecked;
  private @Nullable PtxModule baseline;

  Bench(Device device, String baselinePtx) {
    this.device = device;
    this.baselinePtx = baselinePtx;
    twins = new TwinsLauncher(device);
    extraTwins = new ExtraTwinsLauncher(device);
    unchecked = new UncheckedTwinsLauncher(device);
  }

  /** Runs the kernel once on fresh inputs. */
  Result resultOf(Benchmark benchmark, BenchmarkBuild build, Size size) {
    try (Inputs inputs = new Inputs(device)) {
      Launch launch = benchmark.prepare(size, inputs);
      launcher(benchmark, build, launch).run();
      List<Object> arguments = launch.arguments();
      DeviceArray<?> output = (DeviceArray<?>) arguments.get(arguments.size() - 1);
      return new Result(build.label + " on " + device.name(), output.toArray());
    }
  }

  /** What one launch executes. The device must be a simulator. */
  Profile profileOf(Benchmark benchmark, BenchmarkBuild build, Size size) {
    try (Inputs inputs = new Inputs(device)) {
      return device.profile(launcher(benchmark, build, benchmark.prepare(size, inputs)));
    }
  }

  /** What queues the launch once more. */
  Runnable launcher(Benchmark benchmark, BenchmarkBuild build, Launch launch) {
    return switch (build) {
      case NVCC -> baseline(benchmark, launch);
      case CHECKED ->
          twin(benchmark.owner() == Twins.class ? twins : extraTwins, benchmark, launch);
      case UNCHECKED -> twin(unchecked, benchmark, launch);
    };
  }

  private Runnable baseline(Benchmark benchmark, Launch launch) {
    if (baseline == null) {
      baseline = device.loadPtx(baselinePtx);
    }
    PtxKernel kernel = baseline.kernel(benchmark.kernel);
    Object[] arguments = launch.arguments().toArray();
    return () -> kernel.launch(launch.grid(), arguments);
  }

  private static Runnable twin(Object launcher, Benchmark benchmark, Launch launch) {
    return Launchers.byName(launcher, benchmark.kernel, launch.grid(), launch.arguments());
  }
}
