package dev.jptx.benchmarks;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.FloatMath;
import dev.jptx.Kernel;
import dev.jptx.benchmarks.measure.Yardstick;
import dev.jptx.benchmarks.measure.Yardstick.Sass;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SassTest {
  private static Yardstick yardstick;
  private static Map<String, Sass> baseline;

  @BeforeAll
  static void measureBaseline() throws IOException {
    yardstick = Tools.yardstickWith("nvcc", "ptxas", "nvdisasm", "python3");
    baseline = yardstick.sassOf(yardstick.baseline());
  }

  @ParameterizedTest
  @EnumSource(
      names = {"SAXPY", "BRIGHTEN", "RESHAPE_HALF", "STENCIL5", "BLACK_SCHOLES", "HASH_PARTITION"})
  void withoutChecksLoopFreeGeneralEntriesAreCloseToNvcc(Benchmark benchmark) throws IOException {
    Sass general =
        entriesOf(UncheckedTwins.class, benchmark.kernel).get("jptx_" + benchmark.kernel);
    assertThat(general.instructions())
        .isLessThanOrEqualTo(baseline.get(benchmark.kernel).instructions() * 115 / 100);
  }

  @ParameterizedTest
  @EnumSource
  void noEntryUsesAStack(Benchmark benchmark) throws IOException {
    for (Class<?> owner : List.of(benchmark.owner(), UncheckedTwins.class)) {
      Path ptx = yardstick.ptxOf(owner, benchmark.kernel);
      assertThat(Yardstick.run("ptxas", "-v", "-arch=sm_90", ptx, "-o", "target/stack.cubin"))
          .contains(" 0 bytes stack frame")
          .doesNotContainPattern("[1-9]\\d* bytes stack frame");
    }
  }

  @Test
  void recordsCostNothing() throws IOException {
    assertAlike(entriesOf(Twins.class, "nbody"), "scalarNbody");
    assertAlike(entriesOf(UncheckedTwins.class, "nbody"), "uncheckedScalarNbody");
  }

  private static void assertAlike(Map<String, Sass> withRecords, String twin) throws IOException {
    Map<String, Sass> withScalars = entriesOf(SassTest.class, twin);
    assertThat(withScalars).hasSameSizeAs(withRecords);
    withScalars.forEach(
        (entry, scalar) ->
            assertThat(withRecords.get(entry.replace(twin, "nbody"))).isEqualTo(scalar));
  }

  private static Map<String, Sass> entriesOf(Class<?> owner, String kernel) throws IOException {
    return yardstick.sassOf(yardstick.ptxOf(owner, kernel));
  }

  @Kernel
  static void scalarNbody(int n, float[] body, float[] acc) {
    int i = globalIdX();
    if (i >= n) {
      return;
    }
    float px = body[4 * i];
    float py = body[4 * i + 1];
    float pz = body[4 * i + 2];
    float ax = 0;
    float ay = 0;
    float az = 0;
    for (int j = 0; j < n; j++) {
      float qx = body[4 * j];
      float qy = body[4 * j + 1];
      float qz = body[4 * j + 2];
      float dx = qx - px;
      float dy = qy - py;
      float dz = qz - pz;
      float r = FloatMath.rsqrt(Math.fma(dz, dz, Math.fma(dx, dx, dy * dy)) + 1e-6f);
      float s = body[4 * j + 3] * r * r * r;
      ax = Math.fma(dx, s, ax);
      ay = Math.fma(dy, s, ay);
      az = Math.fma(dz, s, az);
    }
    acc[3 * i] = ax;
    acc[3 * i + 1] = ay;
    acc[3 * i + 2] = az;
  }

  @Kernel(boundsChecks = false)
  static void uncheckedScalarNbody(int n, float[] body, float[] acc) {
    scalarNbody(n, body, acc);
  }
}
