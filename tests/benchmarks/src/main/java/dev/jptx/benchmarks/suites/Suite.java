package dev.jptx.benchmarks.suites;

import dev.jptx.Device;
import java.util.List;
import java.util.function.Function;

/**
 * Programs whose Java kernels are in one class, and whose CUDA C is in {@code yardstick/NAME.cu}.
 *
 * @param launcher makes that class's launcher
 */
record Suite(
    String name,
    Class<?> kernels,
    Function<Device, Object> launcher,
    List<Program> programs,
    Limits limits) {
  static final List<Suite> ALL =
      List.of(PolyBenchPrograms.SUITE, ApplicationPrograms.SUITE, QuantizedPrograms.SUITE);

  /** The targets, as ratios over nvcc's figure. All but the worst ones are geometric means. */
  record Limits(
      double time,
      double timeBesideRestrict,
      double worstTime,
      double globalInstructions,
      double sectors,
      double sass,
      double worstCount) {
    static final double NONE = Double.POSITIVE_INFINITY;
  }
}
