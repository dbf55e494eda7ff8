package dev.jptx.benchmarks.measure;

import java.util.List;
import java.util.Locale;

/** A row of the table of targets. */
public record Target(String measure, String target, String figure, String verdict) {
  /** A ratio with an upper limit. The detail says what it is a ratio of. */
  public static Target atMost(String measure, double limit, double ratio, String detail) {
    return judged(measure, "≤ " + times(limit), withDetail(ratio, detail), ratio <= limit);
  }

  public static Target atLeast(String measure, double limit, double ratio, String detail) {
    return judged(measure, "≥ " + times(limit), withDetail(ratio, detail), ratio >= limit);
  }

  public static Target judged(String measure, String target, String figure, boolean met) {
    return new Target(measure, target, figure, met ? "met" : "**missed**");
  }

  public static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }

  private static String withDetail(double ratio, String detail) {
    return times(ratio) + (detail.isEmpty() ? "" : " (" + detail + ")");
  }

  /** As Markdown. */
  public static void print(List<Target> rows) {
    System.out.println("| Measure | Target | Figure | |\n|---|---|---|---|");
    for (Target row : rows) {
      System.out.printf(
          "| %s | %s | %s | %s |%n", row.measure, row.target, row.figure, row.verdict);
    }
  }
}
