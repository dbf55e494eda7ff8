package dev.jptx.benchmarks.suites;

import dev.jptx.benchmarks.measure.CountedWork;
import dev.jptx.benchmarks.measure.Size;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/**
 * Launches that Java and CUDA C make alike, for a problem of size n.
 *
 * @param tolerance by which nvcc's results may differ from Java's, since it fuses and approximates
 * @param isExact whether Java fixes every bit, as it does without {@code Math.exp} or float atomics
 * @param work how to count the SASS of each kernel that matters for the time
 */
record Program(
    String name,
    Sizes sizes,
    double tolerance,
    boolean isExact,
    Map<String, CountedWork> work,
    ObjIntConsumer<Plan> host) {
  private static final double H100_RESIDENT_THREADS = 132 * 2048;

  /**
   * The round values of n. One less is the odd size.
   *
   * @param dimensions the main kernel's threads grow as this power of n
   */
  record Sizes(int small, int model, int large, int dimensions) {
    int at(Size size, boolean odd) {
      return size.pick(small, model, large) - (odd ? 1 : 0);
    }

    /** Of a device that the launches fill as far as the large ones fill an H100. */
    int residentThreads(Size size) {
      double scale = (double) at(size, false) / large;
      return (int) Math.ceil(H100_RESIDENT_THREADS * Math.pow(scale, dimensions));
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
