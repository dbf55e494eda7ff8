package dev.jptx.frontend.library;

import static org.assertj.core.api.Assertions.assertThat;

/** The largest error seen of one function, which is printed when measuring. */
final class WorstError {
  private double ulps;
  private double x;
  private double y;

  void see(double ulps, double x, double y) {
    if (!(ulps <= this.ulps) && !Double.isNaN(this.ulps)) {
      this.ulps = ulps;
      this.x = x;
      this.y = y;
    }
  }

  void assertBelow(double bound, String function) {
    String report = "%s: %.3f ulps at %a, %a".formatted(function, ulps, x, y);
    if (System.getProperty("jptx.math.samples") != null) {
      System.out.println(report);
    }
    assertThat(ulps).as(report).isLessThan(bound);
  }
}
