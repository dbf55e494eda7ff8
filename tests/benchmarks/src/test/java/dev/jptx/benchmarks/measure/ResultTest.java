package dev.jptx.benchmarks.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class ResultTest {
  @Test
  void withoutToleranceEveryBitCounts() {
    assertThat(difference(0, 0, 1)).isEmpty();
    assertThat(difference(0, -0f, 1)).hasValue("element 0 is -0.0 from a, but 0.0 from b");
    assertThat(difference(0, 0, Math.nextUp(1f))).isPresent();
  }

  @Test
  void toleranceAdmitsOnlySmallErrors() {
    assertThat(difference(1e-4, 1e-5f, 1.0001f)).isEmpty();
    assertThat(difference(1e-4, 0, 1.001f)).isPresent();
    assertThat(difference(1e-4, 0, Float.NaN)).isPresent();
  }

  private static Optional<String> difference(double tolerance, float... actual) {
    return new Result("a", actual).differenceFrom(new Result("b", new float[] {0, 1}), tolerance);
  }
}
