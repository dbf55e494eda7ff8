package dev.jptx.benchmarks;

import dev.jptx.Profile;
import dev.jptx.benchmarks.measure.CountedWork.Pass;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Yardstick;
import dev.jptx.benchmarks.measure.Yardstick.Assembled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The figures that stand in for a GPU, for one build of a kernel at {@link Size#MODEL}.
 *
 * @param entry the one that the launch took
 * @param passes its hot paths in SASS
 * @param globalInstructions loads and stores on the simulator, once for each warp
 * @param stack in bytes
 */
record Counts(
    String entry,
    List<Pass> passes,
    long globalInstructions,
    long sectors,
    int registers,
    int stack) {
  private static final int WARPS_IN_BLOCK = 8;
  private static final int MOST_WARPS = 64;

  static Counts of(Benchmark benchmark, BenchmarkBuild build, Bench simulator, Yardstick yardstick)
      throws IOException {
    Profile profile = simulator.profileOf(benchmark, build, Size.MODEL);
    String entry = profile.entries().get(0);
    Path ptx =
        build == BenchmarkBuild.NVCC
            ? yardstick.baseline()
            : yardstick.ptxOf(benchmark.owner(), benchmark.kernel);
    Assembled code = yardstick.assemble(ptx, entry);
    return new Counts(
        entry,
        benchmark.work.passesIn(code.listing()),
        profile.total().globalLoads() + profile.total().globalStores(),
        profile.total().sectors(),
        code.registers(),
        code.stack());
  }

  /** SASS instructions for each element, summed over the passes. */
  double instructions() {
    return passes.stream().mapToDouble(Pass::instructionsPerElement).sum();
  }

  /** Summed over the passes. */
  int bytesInFlight() {
    return passes.stream().mapToInt(Pass::bytesInFlight).sum();
  }

  /**
   * The percentage of an sm_90's warps that blocks of 256 threads fill. Each of its four quarters
   * has 512 registers for a lane, and hands them out in eights.
   */
  int occupancy() {
    int warps = 4 * (512 / ((registers + 7) / 8 * 8));
    return 100 * Math.min(MOST_WARPS, warps - warps % WARPS_IN_BLOCK) / MOST_WARPS;
  }
}
