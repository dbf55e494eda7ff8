package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jptx.FloatMath;
import dev.jptx.Kernel;
import dev.jptx.conformance.Ptx;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The slow path of a sine hinders no pass, and is still taken where it is needed. */
class FunctionsInLoopsTest extends AtEveryEntry<FunctionsInLoopsTestLauncher> {
  FunctionsInLoopsTest() {
    super(FunctionsInLoopsTestLauncher::new);
  }

  /** Small ones, with a huge one at each place of a group or an unrolled run. */
  private static float[] angles(int count) {
    float[] angles = new float[count];
    IntStream.range(0, count).forEach(i -> angles[i] = i % 5 == 0 ? 1e30f / (i + 1) : i * -0.37f);
    return angles;
  }

  @Kernel
  static void sines(float[] x, float[] y) {
    int i = globalIdX();
    y[i] = FloatMath.sin(x[i]);
  }

  @Test
  void inAGroup() {
    float[] x = angles(filling());
    inBoth(
        WIDE,
        () -> {
          float[] y = new float[x.length];
          kernels.sines(threads(x.length), x, y);
          for (int i = 0; i < x.length; i++) {
            assertThat((double) y[i]).isCloseTo(Math.sin(x[i]), within(3e-7));
          }
        });
  }

  @Kernel
  static void rowSums(int n, float[] x, float[] y) {
    int i = globalIdX();
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += FloatMath.cos(x[i * n + k]);
    }
    y[i] = sum;
  }

  @Test
  void inALoopThatIsUnrolledOrStaged() {
    for (int n : new int[] {12, 68}) {
      float[] x = angles(7 * n);
      inBoth(
          n == 12 ? "jptx_rowSums_wide" : ".*_staged_wide",
          () -> {
            float[] y = new float[7];
            kernels.rowSums(threads(7), n, x, y);
            for (int i = 0; i < y.length; i++) {
              double sum = IntStream.range(i * n, i * n + n).mapToDouble(k -> Math.cos(x[k])).sum();
              assertThat((double) y[i]).isCloseTo(sum, within(1e-4));
            }
          });
    }
  }

  @Kernel(fastMath = true)
  static void inFloat(float[] x) {
    int i = globalIdX();
    x[i] = (float) Math.exp(x[i]) + (float) Math.pow(x[i], 1.5);
  }

  @Kernel(fastMath = true)
  static void inDouble(float[] x, double[] y) {
    int i = globalIdX();
    y[i] = Math.exp(x[i]) + (float) Math.log(1 + 1e-10 * x[i]);
  }

  @Test
  void fastMathComputesInFloatOnlyWhatIsFloatAtBothEnds() {
    assertThat(Ptx.of(FunctionsInLoopsTest.class, "inFloat").text()).doesNotContain("f64");
    float[] x = {4};
    double[] y = {0};
    kernels.inDouble(ONE, x, y);
    assertThat(y[0]).isCloseTo(Math.exp(4) + 4e-10, within(1e-13));
    kernels.inFloat(ONE, x);
    assertThat((double) x[0]).isCloseTo(Math.exp(4) + 8, within(4e-5));
  }
}
