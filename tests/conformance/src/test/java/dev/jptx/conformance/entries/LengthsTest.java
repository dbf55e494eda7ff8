package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.globalIdY;
import static dev.jptx.Gpu.globalIdZ;
import static dev.jptx.Gpu.globalSizeX;
import static dev.jptx.Gpu.sharedInts;
import static dev.jptx.Gpu.threadIdxX;
import static java.lang.Integer.MIN_VALUE;

import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Arrays that are just long enough take a fast entry, and those one short fail as on the JVM. */
class LengthsTest extends AtEveryEntry<LengthsTestLauncher> {
  LengthsTest() {
    super(LengthsTestLauncher::new);
  }

  private interface Launch {
    void run(LengthsTestLauncher kernels, IntArray in, IntArray out);
  }

  private void assertNeedsExactly(int inputs, int outputs, Launch launch) {
    assertAgreesIn(
        FAST_OR_WIDE,
        (on, k) -> {
          IntArray out = ints(on, outputs);
          launch.run(k, ints(on, inputs), out);
          return out.toArray();
        });
    assertFailsIn(GENERAL, (on, k) -> launch.run(k, ints(on, inputs - 1), ints(on, outputs)));
    assertFailsIn(GENERAL, (on, k) -> launch.run(k, ints(on, inputs), ints(on, outputs - 1)));
  }

  @Kernel
  static void shifted(int n, int shift, int[] in, int[] out) {
    int i = globalIdX();
    if (i < n) {
      out[i] = in[i + shift];
    }
  }

  @Test
  void aGuardedIndex() {
    for (int n : new int[] {1, filling() - 1, filling(), filling() + 1}) {
      assertNeedsExactly(n + 4, n, (k, in, out) -> k.shifted(Grid.covering(n), n, 4, in, out));
    }
  }

  @Test
  void aGridSmallerThanTheGuard() {
    assertNeedsExactly(100, 100, (k, in, out) -> k.shifted(threads(100), 1000, 0, in, out));
  }

  @Test
  void anIndexOneBelowZero() {
    assertFailsIn(GENERAL, (on, k) -> k.shifted(threads(64), 64, -1, ints(on, 99), ints(on, 64)));
  }

  @Test
  void emptyArraysThatNoThreadTouches() {
    for (int n : new int[] {0, -1, MIN_VALUE}) {
      assertAgreesIn(
          ANY,
          (on, k) -> {
            IntArray out = ints(on, 4);
            k.shifted(Grid.covering(filling()), n, 0, on.ints(0), out);
            return out.toArray();
          });
    }
  }

  @Kernel
  static void differences(int n, int[] in, int[] out) {
    int i = globalIdX();
    if (i + 1 < n) {
      out[i] = in[i + 1] - in[i];
    }
  }

  @Kernel
  static void pairSums(int n, int[] in, int[] out) {
    int i = globalIdX();
    if (2 * i + 1 < n) {
      out[i] = in[2 * i] + in[2 * i + 1];
    }
  }

  @Test
  void aGuardOnAnExpressionOfTheId() {
    for (int n : new int[] {2, 99, 100, filling() + 1}) {
      Grid grid = Grid.covering(n);
      assertNeedsExactly(n, n - 1, (k, in, out) -> k.differences(grid, n, in, out));
      assertNeedsExactly(n / 2 * 2, n / 2, (k, in, out) -> k.pairSums(grid, n, in, out));
    }
  }

  @Kernel
  static void reversed(int n, int[] in, int[] out) {
    int i = globalIdX();
    if (i < n) {
      out[i] = in[n - 1 - i];
    }
  }

  @Test
  void anIndexThatFalls() {
    assertNeedsExactly(99, 99, (k, in, out) -> k.reversed(Grid.covering(99), 99, in, out));
  }

  @Kernel
  static void rowSums(int rows, int columns, int[] in, int[] out) {
    int row = globalIdX();
    if (row < rows) {
      int sum = 0;
      for (int column = 0; column < columns; column++) {
        sum = 31 * sum + in[row * columns + column];
      }
      out[row] = sum;
    }
  }

  @Test
  void loopsAroundTheLengthsOfVectorsAndUnrolledTrips() {
    for (int columns : new int[] {1, 3, 4, 5, 8, 15, 16, 17, 20, 33}) {
      assertNeedsExactly(
          7 * columns, 7, (k, in, out) -> k.rowSums(threads(32), 7, columns, in, out));
    }
  }

  @Kernel
  static void strided(int n, int[] in, int[] out) {
    for (int i = globalIdX(); i < n; i += globalSizeX()) {
      out[i] = in[i] + i;
    }
  }

  @Test
  void aLoopThatStridesOverTheGrid() {
    for (int n : new int[] {31, 32, 33, 511, 512, 513}) {
      assertNeedsExactly(n, n, (k, in, out) -> k.strided(threads(32), n, in, out));
    }
  }

  @Kernel
  static void below(int w, int h, int[] in, int[] out) {
    int x = globalIdX();
    int y = globalIdY();
    if (x < w && y < h - 1) {
      out[y * w + x] = in[(y + 1) * w + x];
    }
  }

  @Test
  void rowsThatAreAndAreNotWholeVectors() {
    for (int w = 60; w <= 65; w++) {
      int width = w;
      assertNeedsExactly(
          w * 21, w * 20, (k, in, out) -> k.below(Grid.covering(width, 21), width, 21, in, out));
    }
  }

  @Kernel
  static void gather(int n, int[] index, int[] table, int[] out) {
    int sum = 0;
    for (int k = 0; k < n; k++) {
      sum = 31 * sum + table[index[k]];
    }
    out[0] = sum;
  }

  @Test
  void theFirstBadIndexFromDataIsReportedWhicheverTripMeetsIt() {
    for (int trip : new int[] {0, 1, 3, 4, 15, 16, 17, 35, 36}) {
      int[] index = new Random(trip).ints(38, 0, 10).toArray();
      index[trip] = 10;
      index[trip + 1] = -1;
      assertFailsIn(
          FAST_OR_WIDE, (on, k) -> k.gather(ONE, 37, on.ints(index), ints(on, 10), on.ints(1)));
    }
  }

  @Kernel
  static void throughShared(int[] out) {
    int[] cells = sharedInts(64);
    cells[threadIdxX()] = out[threadIdxX()];
    out[threadIdxX()] = cells[threadIdxX()] + 1;
  }

  @Test
  void aBlockOneLargerThanASharedArray() {
    assertAgreesIn(
        FAST_OR_WIDE,
        (on, k) -> {
          IntArray out = ints(on, 65);
          k.throughShared(threads(64), out);
          return out.toArray();
        });
    assertFailsIn(ANY, (on, k) -> k.throughShared(threads(65), ints(on, 65)));
  }

  @Kernel
  static void oneChannel(int channels, int channel, int h, int w, int[] images, int[] out) {
    int x = globalIdX();
    int y = globalIdY();
    int image = globalIdZ();
    if (x < w && y < h) {
      out[(image * h + y) * w + x] = images[((image * channels + channel) * h + y) * w + x];
    }
  }

  @Test
  void aStrideThatIsAProductOfThreeSizes() {
    Grid grid = Grid.blocks(2, 2, 2).blockSize(3, 2, 1);
    assertAgreesIn(
        FAST_OR_WIDE,
        (on, k) -> {
          IntArray out = on.ints(30);
          k.oneChannel(grid, 4, 3, 3, 5, ints(on, 120), out);
          return out.toArray();
        });
    assertFailsIn(GENERAL, (on, k) -> k.oneChannel(grid, 4, 3, 3, 5, ints(on, 119), on.ints(30)));
  }
}
