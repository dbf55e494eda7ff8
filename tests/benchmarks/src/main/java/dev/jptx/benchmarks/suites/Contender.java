package dev.jptx.benchmarks.suites;

import dev.jptx.Device;
import dev.jptx.PtxKernel;
import dev.jptx.PtxModule;
import dev.jptx.benchmarks.measure.Launchers;
import dev.jptx.benchmarks.measure.Result;
import dev.jptx.benchmarks.suites.Plan.Launch;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One build of a suite's kernels, loaded on a device.
 *
 * @param binding gives what queues a launch once more
 */
record Contender(String label, Device device, Function<Launch, Runnable> binding) {
  static Contender java(Suite suite, Device device) {
    Object launcher = suite.launcher().apply(device);
    return new Contender(
        "Java",
        device,
        one -> Launchers.byName(launcher, one.kernel(), one.grid(), one.arguments()));
  }

  static Contender nvcc(String ptx, Device device) {
    PtxModule module = device.loadPtx(ptx);
    return new Contender(
        "nvcc",
        device,
        one -> {
          PtxKernel kernel = module.kernel(one.kernel());
          Object[] arguments = one.arguments().toArray();
          return () -> kernel.launch(one.grid(), arguments);
        });
  }

  /** What queues all the launches once more. */
  Runnable bind(Plan plan) {
    List<Runnable> launches = plan.launches.stream().map(binding).toList();
    return () -> launches.forEach(Runnable::run);
  }

  /** Runs both on fresh inputs, and describes the first result that is off. */
  Optional<String> differenceFrom(Contender oracle, Program program, int n, double tolerance) {
    try (Plan ours = new Plan(program, n, device);
        Plan theirs = new Plan(program, n, oracle.device)) {
      return Result.firstDifference(resultsOf(ours), oracle.resultsOf(theirs), tolerance)
          .map(difference -> "%s at %s: %s".formatted(program, n, difference));
    }
  }

  /** Runs the launches once. */
  List<Result> resultsOf(Plan plan) {
    bind(plan).run();
    return plan.results(label + " on " + device.name());
  }
}
