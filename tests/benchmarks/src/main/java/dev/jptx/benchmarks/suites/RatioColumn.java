package dev.jptx.benchmarks.suites;

import dev.jptx.benchmarks.measure.Ratios;
import dev.jptx.benchmarks.measure.Target;

/** One measure of a suite's programs over nvcc's, at the round and at the odd size. */
final class RatioColumn {
  private final String measure;
  private final Ratios round = new Ratios();
  private final Ratios odd = new Ratios();
  private double worst;
  private String worstProgram = "";

  RatioColumn(String measure) {
    this.measure = measure;
  }

  /** Returns the ratio, as a table's cell. */
  String add(Program program, boolean isOdd, double java, double nvcc) {
    (isOdd ? odd : round).add(java, nvcc);
    if (java / nvcc > worst) {
      worst = java / nvcc;
      worstProgram = program.name();
    }
    return Target.times(java / nvcc);
  }

  Target mean(double limit) {
    double higher = Math.max(round.geometricMean(), odd.geometricMean());
    String both = Target.times(round.geometricMean()) + "; " + Target.times(odd.geometricMean());
    return judged(measure + ", mean at the round size; at the odd", limit, higher, both);
  }

  Target worst(double limit) {
    return judged("… worst", limit, worst, Target.times(worst) + " (" + worstProgram + ")");
  }

  private static Target judged(String row, double limit, double ratio, String figure) {
    return limit == Suite.Limits.NONE
        ? new Target(row, "", figure, "")
        : Target.judged(row, "≤ " + Target.times(limit), figure, ratio <= limit);
  }
}
