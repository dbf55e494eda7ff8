package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdLong;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.globalIdY;
import static dev.jptx.Gpu.globalIdZ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.FloatArray;
import dev.jptx.Gpu;
import dev.jptx.Grid;
import dev.jptx.HalfArray;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.conformance.DeviceKind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Kernels and grids for which groups of adjacent ids would do harm, and faults in unusual ones. */
class GroupShapesTest extends AtEveryEntry<GroupShapesTestLauncher> {
  /** A warp's ids, in groups of four. */
  private static final int LONG_ROW = 128;

  GroupShapesTest() {
    super(GroupShapesTestLauncher::new);
  }

  /** Only the simulator counts sectors. Elsewhere, the results must still agree. */
  private void assertWastesNoSectors(String entry, Run<GroupShapesTestLauncher, ?> run) {
    assertAgreesIn(entry, run);
    if (kind == DeviceKind.SIMULATOR) {
      List<Long> sectors = new ArrayList<>();
      inBoth(
          ANY, () -> sectors.add(device.profile(() -> assertResultsAgree(run)).total().sectors()));
      assertThat(sectors.get(0)).isPositive().isLessThanOrEqualTo(sectors.get(1));
    }
  }

  @Kernel
  static void oneFurther(int[] in, int[] out) {
    int i = globalIdX();
    out[i + 1] = in[i];
  }

  @Kernel
  static void foldHalves(int[] in, int[] out) {
    int i = globalIdX();
    out[i] = in[i] + in[i + in.length / 2];
  }

  @Test
  void accessesThatCannotBeAlignedKeepTheirIdsApart() {
    int n = filling();
    Grid grid = Grid.covering(n).blockSize(32);
    assertWastesNoSectors(
        WIDE,
        (on, k) -> {
          IntArray out = on.ints(n + 1);
          k.oneFurther(grid, ints(on, n), out);
          return out.toArray();
        });
    assertWastesNoSectors(
        WIDE,
        (on, k) -> {
          IntArray out = on.ints(n);
          k.foldHalves(grid, ints(on, 2 * n), out);
          return out.toArray();
        });
  }

  @Kernel
  static void window(int radius, int[] in, int[] out) {
    int i = globalIdX();
    int sum = 0;
    for (int k = -radius; k <= radius; k++) {
      if (i + k >= 0 && i + k < in.length) {
        sum += in[i + k];
      }
    }
    out[i] = sum;
  }

  @Test
  void aWindowThatCannotUnrollKeepsItsThreads() {
    int n = filling();
    assertWastesNoSectors(
        FAST,
        (on, k) -> {
          IntArray out = on.ints(n);
          k.window(threads(n), 3, ints(on, n), out);
          return out.toArray();
        });
  }

  @Kernel
  static void toNextColumn(int width, int[] in, int[] out) {
    int i = globalIdX();
    out[i] = (i + 1) % width == 0 ? 0 : in[i + 1] - in[i];
  }

  @Test
  void shortPeriodsKeepTheirThreads() {
    for (int width : new int[] {3, LONG_ROW - 1, LONG_ROW}) {
      // Whole rows, so that only the test of the column keeps the last thread in range.
      int n = (filling() / width / 4 + 1) * 4 * width;
      assertAgreesIn(
          width < LONG_ROW ? FAST : WIDE,
          (on, k) -> {
            IntArray out = on.ints(n);
            k.toNextColumn(Grid.covering(n).blockSize(4), width, ints(on, n), out);
            return out.toArray();
          });
    }
  }

  @Kernel
  static void inner(int width, int[] in, int[] out) {
    int x = globalIdX();
    if (x > 0 && x < width - 1) {
      int i = globalIdY() * width + x;
      out[i] = in[i - 1] + in[i + 1];
    }
  }

  @Test
  void narrowGridsWithEdgesKeepTheirThreads() {
    for (int width : new int[] {4 * LONG_ROW - 16, 4 * LONG_ROW}) {
      int rows = filling() / 64;
      assertAgreesIn(
          width < 4 * LONG_ROW ? FAST : WIDE,
          (on, k) -> {
            IntArray out = ints(on, width * rows);
            k.inner(
                Grid.covering(width, rows).blockSize(16, 2), width, ints(on, width * rows), out);
            return out.toArray();
          });
    }
  }

  @Kernel
  static void toHalves(int width, FloatArray in, HalfArray out) {
    long i = (globalIdZ() * 2L + globalIdY()) * width + globalIdLong();
    if (in.get(i) < 0) {
      throw new IllegalArgumentException(in.get(i) + " at " + i);
    }
    out.set(i, in.get(i));
  }

  @Test
  void aThrowNamesItsThreadInThreeDimensions() {
    int width = filling() / 16 * 6;
    Grid grid = Grid.covering(width, 2, 2).blockSize(12, 1, 2);
    for (int bad : new int[] {0, width + 13, 2 * width + 50, 4 * width - 1}) {
      float[] in = new float[4 * width];
      in[bad] = -1.5f;
      assertFailsIn(
          WIDE, (on, k) -> k.toHalves(grid, width, on.floats(in), on.halves(new float[in.length])));
    }
  }

  @Kernel
  static void plusThreadIdx(int[] out) {
    out[globalIdX()] += Gpu.threadIdxX();
  }

  @Kernel
  static void plusBlockIdx(int[] out) {
    out[globalIdX()] += Gpu.blockIdxX();
  }

  @Kernel
  static void plusGridDim(int[] out) {
    out[globalIdX()] += Gpu.gridDimX();
  }

  @Kernel
  static void plusGlobalSize(int[] out) {
    out[globalIdX()] += Gpu.globalSizeX();
  }

  @Test
  void theGridIsTheOneThatWasAskedFor() {
    Grid grid = threads(filling());
    int[] zeros = new int[filling()];
    assertAgrees(zeros, (k, out) -> k.plusThreadIdx(grid, out));
    assertAgrees(zeros, (k, out) -> k.plusBlockIdx(grid, out));
    assertAgrees(zeros, (k, out) -> k.plusGridDim(grid, out));
    assertAgrees(zeros, (k, out) -> k.plusGlobalSize(grid, out));
  }
}
