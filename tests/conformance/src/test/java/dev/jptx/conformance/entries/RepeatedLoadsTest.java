package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;

import dev.jptx.Kernel;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Loads and checks that leave a loop, or run ahead of its trips, still fail where Java's do. */
class RepeatedLoadsTest extends Sweep<RepeatedLoadsTestLauncher> {
  private static final int[] OFFSETS = {0, 3, 3, 7, 12, 14, -1, 2};
  private static final int[] SORTED = {1, 4, 6, 0, 1, 5, 6, 1, 2, 4, 5, 7, 3};

  RepeatedLoadsTest() {
    super(RepeatedLoadsTestLauncher::new);
  }

  @Kernel
  static void intersect(int x, int y, int[] offsets, int[] sorted, int[] out) {
    int from = x + globalIdX();
    int to = y + globalIdX();
    int i = offsets[from & 7];
    int j = offsets[to & 7];
    int sum = 0;
    while (i < offsets[from + 1] && j < offsets[to + 1]) {
      int a = sorted[i];
      int b = sorted[j];
      sum += a < b ? sorted[a] : sorted[a] + 100 / offsets[b];
      i += a <= b ? 1 : 0;
      j += b <= a ? 1 : 0;
    }
    out[globalIdX()] = sum;
  }

  @Test
  void theSecondTestsLoadFailsOnlyIfTheFirstHolds() {
    assertAllEndAlike(1, (k, grid, x, y, out) -> k.intersect(grid, x, y, OFFSETS, SORTED, out));
  }

  @Kernel
  static void gatherSome(int x, int y, int[] places, int[] values, int[] out) {
    int sum = 0;
    for (int k = 0; k < Math.min(y, places[0]); k++) {
      int value = values[places[2 * k + x]];
      if (value > 0) {
        out[0] = k;
        sum = 31 * sum + value;
      }
    }
    out[1] = sum;
  }

  @Test
  void aRunOfTripsThatBranchFailsAtItsFirstBadIndex() {
    int[] places = {30, 1, 2, 0, 4, 3, 1, 2, 5, 0, 1, 4, 3, 2, 6, 1, 0, 5, 2, 4};
    int[] values = {3, -1, 4, 1, -5, 9};
    assertAllEndAlike(2, (k, grid, x, y, out) -> k.gatherSome(grid, x, y, places, values, out));
  }

  @Kernel
  static void lagging(int first, int count, int[] a) {
    int sum = 0;
    for (int i = 0, j = first; i < count; j = 1 + i++) {
      sum = 31 * sum + a[j];
    }
    for (int i = count - 1, j = 0; i >= 0; j = i--) {
      sum += (a[i] > sum) != (a[j] > sum) ? i : j;
    }
    a[0] = sum;
  }

  @Test
  void anIndexThatLagsBehindTheCounter() {
    assertAllEndAlike(7, RepeatedLoadsTestLauncher::lagging);
  }

  @Kernel
  static void masked(int mask, int count, int[] a) {
    int sum = 0;
    for (int i = 0; i < Math.min(count, 20); i++) {
      sum = 31 * sum + a[i & (mask - 1)];
    }
    a[0] = sum;
  }

  @Test
  void aMaskFromAnArgumentBoundsAnIndex() {
    assertAllEndAlike(7, RepeatedLoadsTestLauncher::masked);
    int[] shorterThanTheLoop = new Random(1).ints(4).toArray();
    assertAgreesIn(
        FAST_OR_WIDE,
        (on, k) -> {
          int[] a = shorterThanTheLoop.clone();
          k.masked(ONE, 4, 20, a);
          return a;
        });
  }

  @Kernel
  static void roundedDown(int step, int count, int[] a) {
    int sum = 0;
    for (int i = 0; i < Math.min(count, 20); i++) {
      sum = 31 * sum + a[(i & -step) + 1];
    }
    a[0] = sum;
  }

  @Test
  void onlyAPowerOfTwoRoundsDown() {
    for (int length : new int[] {2, 5, 6}) {
      assertAllEndAlike(length, RepeatedLoadsTestLauncher::roundedDown);
    }
  }
}
