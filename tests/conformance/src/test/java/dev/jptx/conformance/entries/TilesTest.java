package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.globalIdY;
import static dev.jptx.Gpu.globalIdZ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.FloatArray;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.conformance.DeviceKind;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Groups that reach along y, and through clamps, at every kind of edge. */
class TilesTest extends AtEveryEntry<TilesTestLauncher> {
  private static final String GROUPED = ".*_grouped";
  private static final String GROUPED_WIDE = ".*_grouped_wide";

  TilesTest() {
    super(TilesTestLauncher::new);
  }

  /** At least so many rows, and enough to fill the device. */
  private int rows(int least, int width) {
    return least + filling() / width / 32 * 32;
  }

  /** An update that ran twice, or in another order, would differ. */
  @Kernel
  static void product(int top, int rows, int columns, int depth, float[] a, float[] b, float[] c) {
    int j = globalIdX();
    int i = globalIdY();
    if (i >= top && i < rows && j < columns) {
      int at = (globalIdZ() * rows + i) * columns + j;
      c[at] *= 0.3f;
      for (int k = 0; k < depth; k++) {
        c[at] += 1.7f * a[i * depth + k] * b[k * columns + j];
      }
    }
  }

  private Run<TilesTestLauncher, float[]> product(
      Grid grid, int top, int rows, int columns, int depth) {
    return (on, k) -> {
      FloatArray c = floats(on, 2 * rows * columns);
      FloatArray a = floats(on, rows * depth + 1);
      k.product(grid, top, rows, columns, depth, a, floats(on, depth * columns + 2), c);
      return c.toArray();
    };
  }

  @Test
  void productsWithEdgesInAnyMember() {
    int[][] shapes = {
      {0, 32, 62, 8},
      {1, 33, 67, 4},
      {33, 71, 37, 0},
      {0, 41, 63, 7},
      {9, 35, 49, 5},
      {3, 32, 65, 1}
    };
    for (int[] shape : shapes) {
      int rows = rows(shape[1], shape[2]);
      assertAgreesIn(
          GROUPED,
          product(
              Grid.covering(shape[2], rows).blockSize(32, 8), shape[0], rows, shape[2], shape[3]));
    }
  }

  @Test
  void onlyTheLaunchedIdsRun() {
    int rows = rows(33, 32);
    for (int width : new int[] {39, 66}) {
      Grid part = Grid.covering(width, rows, 2).blockSize(3, 1, 2);
      assertAgreesIn(GROUPED, product(part, 0, rows + 40, 80, 4));
    }
  }

  @Test
  void aTileLoadsEachElementOnce() {
    if (kind == DeviceKind.SIMULATOR) {
      for (int n : new int[] {64, 63}) {
        Run<TilesTestLauncher, float[]> run = product(Grid.covering(n, n), 0, n, n, n);
        long loads = device.profile(() -> assertResultsAgree(run)).total().globalLoads();
        long ungrouped = 2L * n * 64 * 64 / 32;
        assertThat(loads).isLessThan(ungrouped / (n == 64 ? 6 : 3));
      }
    }
  }

  /** Lanes walk different rows, a check stays along each axis, and the members part at the end. */
  @Kernel
  static void pairs(int n, int depth, int[] row, int[] table, int[] out) {
    int j = globalIdX();
    int i = globalIdY();
    if (j < 1 || j >= n) {
      return;
    }
    int sum = 0;
    for (int k = 0; k < depth; k++) {
      sum = 3 * sum + table[j * depth + k] * table[i * depth + k];
    }
    sum += table[row[i * n + j]];
    if ((sum & 1) == 0) {
      out[i * n + j] = sum;
    }
  }

  @Test
  void aFaultNamesTheThreadThatWasLaunched() {
    int n = 45;
    int rows = rows(66, n) / 6 * 6;
    Grid grid = Grid.covering(n, rows).blockSize(5, 6);
    for (int depth : new int[] {4, 3}) {
      String entry = depth == 4 ? GROUPED_WIDE : GROUPED;
      assertAgreesIn(
          entry,
          (on, k) -> {
            IntArray out = on.ints((long) rows * n);
            k.pairs(grid, n, depth, on.ints((long) rows * n), ints(on, 4 * rows), out);
            return out.toArray();
          });
      for (int culprit : new int[] {1, 17 * n + 26, rows * n - 1}) {
        int[] row = new int[rows * n];
        row[culprit] = -1;
        assertFailsIn(
            entry,
            (on, k) ->
                k.pairs(
                    grid, n, depth, on.ints(row), ints(on, 4 * rows), on.ints((long) rows * n)));
      }
    }
  }

  @Kernel
  static void blur(int w, int h, int[] in, int[] out) {
    int x = globalIdX();
    int y = globalIdY();
    if (x >= w || y >= h) {
      return;
    }
    int left = x > 0 ? x - 1 : 0;
    int right = x == w - 1 ? x : x + 1;
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++) {
      int row = Math.min(Math.max(y + dy, 0), h - 1) * w;
      sum = 31 * sum + in[row + left] + 3 * in[row + x] + 7 * in[row + right];
    }
    sum ^= in[(y + 1) % h * w + (x - 2 + w) % w];
    out[y * w + x] += 100 / in[y * w + x] + sum;
  }

  @Test
  void clampsAtEveryEdge() {
    for (int w : new int[] {512, 509, 40}) {
      for (int h : new int[] {rows(16, w), rows(19, w)}) {
        assertAgreesIn(
            w == 512 ? WIDE : GROUPED,
            (on, k) -> {
              IntArray out = ints(on, w * h + 1);
              k.blur(Grid.covering(w, h).blockSize(32, 1), w, h, ints(on, w * h), out);
              return out.toArray();
            });
      }
    }
  }

  @Kernel
  static void guarded(int w, int h, int[] in, int[] out) {
    int x = globalIdX();
    int y = globalIdY();
    if (x >= w || y >= h) {
      return;
    }
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        if (x + dx >= 0 && x + dx < w && y + dy >= 0 && y + dy < h) {
          sum = 31 * sum + in[(y + dy) * w + x + dx];
        }
      }
    }
    sum += x == w - 2 || (sum & 8) == 0 ? 1 : in[y * w + w - 1 - x];
    out[y * w + x] += sum;
  }

  @Test
  void guardsAtEveryEdge() {
    for (int w : new int[] {512, 509}) {
      int h = rows(w == 512 ? 19 : 22, w);
      Grid grid = Grid.covering(w, h).blockSize(32, 2);
      Run<TilesTestLauncher, int[]> run =
          (on, k) -> {
            IntArray out = ints(on, w * h + 1);
            k.guarded(grid, w, h, ints(on, w * h), out);
            return out.toArray();
          };
      assertAgreesIn(w == 512 ? WIDE : GROUPED, run);
      if (kind == DeviceKind.SIMULATOR) {
        long loads = device.profile(() -> assertResultsAgree(run)).total().globalLoads();
        long ungrouped = 11L * w * h / 32;
        assertThat(loads).isLessThan(ungrouped * 9 / 10);
      }
    }
  }

  @Test
  void aFaultInAGroupOfRows() {
    int w = 41;
    int h = rows(22, w);
    Grid grid = Grid.covering(w, h).blockSize(8, 3);
    for (int culprit : new int[] {3, 6 * w + 9, 11 * w, w * h - 1}) {
      int[] in = new int[w * h];
      Arrays.fill(in, 5);
      in[culprit] = 0;
      assertFailsIn(GROUPED, (on, k) -> k.blur(grid, w, h, on.ints(in), on.ints((long) w * h)));
    }
  }

  @Kernel
  static void stage(int n, int shift, int[] data) {
    int t = globalIdX();
    if (t < n / 2) {
      int half = 1 << shift;
      int i = ((t >> shift) << (shift + 1)) + (t & (half - 1));
      int low = data[i];
      data[i] = low + data[i + half];
      data[i + half] = low - data[i + half];
    }
  }

  @Test
  void theLauncherRepeatsAShift() {
    int n = 2 * Integer.highestOneBit(2 * filling() - 1);
    for (int shift : new int[] {0, 5, 37, Integer.numberOfTrailingZeros(n) - 1}) {
      assertAgreesIn(
          WIDE,
          (on, k) -> {
            IntArray data = ints(on, n);
            k.stage(threads(n / 2), n, shift, data);
            return data.toArray();
          });
      // Only the launcher's test, which must fail, leads to the entry that has the checks.
      assertFailsIn(GENERAL, (on, k) -> k.stage(threads(n / 2), n, shift, ints(on, n - 1)));
    }
  }

  /** One array is read and written a row apart, and at places that come from data. */
  @Kernel
  static void butterfly(int n, int[] place, int[] data, int[] out) {
    int i = globalIdX();
    int low = data[i];
    int high = data[n + i];
    data[i] = low + high;
    data[n + i] = low - high;
    out[place[i]] = low;
  }

  @Test
  void storesARowApartAndScattered() {
    int n = filling();
    int[] place = new int[n];
    Arrays.setAll(place, i -> n - 1 - i);
    assertAgreesIn(
        WIDE,
        (on, k) -> {
          IntArray data = ints(on, 2 * n);
          IntArray out = on.ints(n);
          k.butterfly(threads(n), n, on.ints(place), data, out);
          return List.of(data.toArray(), out.toArray());
        });
  }
}
