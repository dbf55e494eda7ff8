package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdLong;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.globalIdY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.DoubleArray;
import dev.jptx.FloatArray;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import dev.jptx.Profile;
import dev.jptx.conformance.DeviceKind;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** Threads that each walk a row or a column get Java's results from a warp that works together. */
class RowWalksTest extends AtEveryEntry<RowWalksTestLauncher> {
  private static final String STAGED = ".*_staged";
  private static final String STAGED_WIDE = ".*_staged_wide";
  private static final String SPREAD = ".*_spread";

  RowWalksTest() {
    super(RowWalksTestLauncher::new);
  }

  private static String staged(int rowBytes) {
    return rowBytes % 16 == 0 ? STAGED_WIDE : STAGED;
  }

  @Kernel
  static void product(int from, int rows, int n, FloatArray a, float[] x, FloatArray y) {
    int i = globalIdX();
    if (i >= from && i < rows) {
      for (int j = 0; j < n; j++) {
        y.set(i, y.get(i) + a.get(i * n + j) * x[j]);
      }
    }
  }

  private void assertProduct(String entry, Grid grid, int from, int rows, int n) {
    assertAgreesIn(
        entry,
        (on, k) -> {
          FloatArray y = floats(on, rows);
          k.product(grid, from, rows, n, floats(on, rows * n), floats(on, n), y);
          return y.toArray();
        });
  }

  @Test
  void rowsOfAnyLengthInWarpsWithAnyLanes() {
    for (int n : new int[] {64, 65, 67, 68, 127, 128, 132}) {
      assertProduct(staged(4 * n), Grid.covering(33), n % 7, 33, n);
    }
    assertProduct(STAGED_WIDE, Grid.covering(70), 40, 63, 64);
    assertProduct(FAST_OR_WIDE, Grid.covering(33), 0, 33, 63);
  }

  @Test
  void aGridThatIsSmallerThanTheMatrix() {
    assertProduct(STAGED, Grid.blocks(5).blockSize(7), 0, 40, 65);
  }

  @Test
  void anOutputThatIsAnInputIsNotStaged() {
    assertAgreesIn(
        GENERAL,
        (on, k) -> {
          FloatArray a = floats(on, 64);
          k.product(ONE, 0, 1, 64, a, floats(on, 64), a.slice(20, 1));
          return a.toArray();
        });
  }

  @Test
  void aRowThatBeginsOffAVector() {
    assertAgreesIn(
        STAGED,
        (on, k) -> {
          FloatArray y = floats(on, 3);
          FloatArray a = floats(on, 3 * 64 + 1).slice(1, 3 * 64);
          k.product(Grid.covering(3), 0, 3, 64, a, floats(on, 64), y);
          return y.toArray();
        });
  }

  /** Tiles of 16 columns, whose rows are short enough to be stored several at once. */
  @Kernel
  static void mixed(int n, byte[] a, double[] b, int[] c, int[] w, double[] out) {
    int i = globalIdX();
    int batch = globalIdY();
    double sum = 0;
    for (int j = 0; j <= n - 1; j++) {
      if (a[i * n + j] > 0) {
        sum = sum / 2 + b[i * n + j] * w[batch * n + j];
      }
      sum -= c[(32 - i) * n + j] ^ j;
    }
    out[batch * 33 + i] = sum;
  }

  private static double[] mixed(Device on, RowWalksTestLauncher k, int n) {
    Random random = new Random(n);
    byte[] bytes = new byte[33 * n];
    random.nextBytes(bytes);
    ByteArray a = on.bytes(bytes);
    DoubleArray b = on.doubles(random.doubles(33L * n).toArray());
    DoubleArray out = on.doubles(66);
    Grid grid = Grid.blocks(3).blockSize(11, 2);
    k.mixed(grid, n, a, b, ints(on, 33 * n), ints(on, 2 * n), out);
    return out.toArray();
  }

  @Test
  void severalMatricesOfDifferentTypes() {
    for (int n : new int[] {16, 31, 48, 50}) {
      assertAgreesIn(staged(n), (on, k) -> mixed(on, k, n));
    }
  }

  @Test
  void loadsAreCoalescedAndNoBankConflicts() {
    assumeTrue(kind == DeviceKind.SIMULATOR);
    for (int n : new int[] {256, 255}) {
      Profile.Line total =
          device
              .profile(
                  () ->
                      kernels.product(
                          threads(32),
                          0,
                          32,
                          n,
                          floats(device, 32 * n),
                          floats(device, n),
                          floats(device, 32)))
              .total();
      assertThat(total.bankConflicts()).isZero();
      assertThat(total.sectors()).isLessThan(n == 256 ? 1100 : 1450); // of 1,024 and 8,192
      assertThat(total.globalLoads()).isLessThan(n == 256 ? 80 : 280);
    }
    for (int n : new int[] {48, 49}) {
      assertThat(device.profile(() -> mixed(device, kernels, n)).total().bankConflicts()).isZero();
    }
  }

  /** Some lanes have other work, each picks its row, and either loop may fail. */
  @Kernel
  static void twoPasses(int n, int[] row, int[] a, int[] table, int[] out) {
    int i = globalIdX();
    if (i >= row.length) {
      return;
    }
    int r = row[i];
    if (r == -1) {
      out[i] = table[i];
      return;
    }
    int hash = i;
    for (int j = 0; j < n; j++) {
      hash = 31 * hash + table[a[r * n + j]];
    }
    if (i % 5 != 0) {
      for (int j = 0; j < n; j++) {
        hash = hash * 7 + 1000 / (a[r * n + j] - 49);
      }
    }
    out[i] = hash;
  }

  private static int[] rows() {
    return IntStream.range(0, 41).map(i -> i % 9 == 2 ? -1 : 40 - i).toArray();
  }

  private static int[] entries(int length) {
    return new Random(length).ints(length, 0, 49).toArray();
  }

  private static int[] twoPasses(Device on, RowWalksTestLauncher k, int n, int[] row, int[] a) {
    IntArray out = on.ints(row.length);
    k.twoPasses(Grid.covering(row.length), n, on.ints(row), on.ints(a), ints(on, 50), out);
    return out.toArray();
  }

  @Test
  void lanesWithOtherWorkHelpAtEachLoop() {
    for (int n : new int[] {64, 131}) {
      assertAgreesIn(staged(4 * n), (on, k) -> twoPasses(on, k, n, rows(), entries(41 * n)));
    }
  }

  @Test
  void aLaneThatFailsInAnyTileOfEitherLoop() {
    int n = 131;
    for (int column : new int[] {0, 70, 127, 130}) {
      for (int bad : new int[] {49, 50}) {
        int[] a = entries(41 * n);
        a[7 * n + column] = bad;
        assertFailsIn(STAGED, (on, k) -> twoPasses(on, k, n, rows(), a));
      }
    }
  }

  @Test
  void aRowThatIsNotWhollyInItsArray() {
    int n = 128;
    int[] shorter = Arrays.copyOf(entries(41 * n), 41 * n - 1);
    assertFailsIn(STAGED_WIDE, (on, k) -> twoPasses(on, k, n, rows(), shorter));
    for (int bad : new int[] {-2, 41, Integer.MAX_VALUE / n}) {
      int[] row = rows();
      row[34] = bad;
      assertFailsIn(STAGED_WIDE, (on, k) -> twoPasses(on, k, n, row, entries(41 * n)));
    }
  }

  @Kernel
  static void withLongs(long n, IntArray a, IntArray out) {
    long i = globalIdLong();
    int hash = 0;
    for (long j = 0; j < n; j++) {
      hash = 31 * hash + a.get(i * n + j);
    }
    out.set(i, hash);
  }

  @Test
  void indicesOfTypeLong() {
    for (int n : new int[] {64, 71}) {
      assertAgreesIn(
          staged(4 * n),
          (on, k) -> {
            IntArray out = on.ints(35);
            k.withLongs(threads(35), n, ints(on, 35 * n), out);
            return out.toArray();
          });
    }
  }

  @Kernel
  static void racing(int n, int[] a, int[] out) {
    int i = globalIdX();
    int sum = out[i ^ 1];
    for (int j = 0; j < n; j++) {
      sum += a[i * n + j];
    }
    out[i] = sum;
  }

  @Test
  void theWarpsBarriersHideNoRace() {
    assumeTrue(kind == DeviceKind.SIMULATOR);
    KernelException race =
        Assertions.assertThrows(
            KernelException.class,
            () -> {
              kernels.racing(threads(32), 64, ints(device, 32 * 64), ints(device, 32));
              device.synchronize();
            });
    assertThat(race).hasMessageContaining("race");
  }

  @Kernel
  static void project(int rows, int n, int step, float[] q, float[] a, float[] r) {
    int j = globalIdX();
    if (j < n) {
      for (int i = 0; i < rows; i++) {
        r[j] += q[i] * a[i * n + j];
      }
      for (int i = 0; i < rows; i++) {
        a[i * step + j] -= q[i] * r[j];
      }
    }
  }

  private static List<float[]> project(
      Device on, RowWalksTestLauncher k, int rows, int n, int step) {
    FloatArray a = floats(on, rows * n);
    FloatArray r = floats(on, n);
    k.project(Grid.blocks(3).blockSize(13), rows, n, step, floats(on, rows), a, r);
    return List.of(a.toArray(), r.toArray());
  }

  @Test
  void columnsOfAnyLength() {
    for (int rows : new int[] {64, 65, 149}) {
      assertAgreesIn(SPREAD, (on, k) -> project(on, k, rows, 35, 35));
      assertAgreesIn(SPREAD, (on, k) -> project(on, k, rows, 44, 44));
    }
  }

  @Test
  void tripsThatUpdateOneElementStayInOrder() {
    assertAgreesIn(FAST_OR_WIDE, (on, k) -> project(on, k, 64, 35, 0));
  }
}
