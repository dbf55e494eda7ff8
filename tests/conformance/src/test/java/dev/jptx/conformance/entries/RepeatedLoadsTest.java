package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;

import dev.jptx.Kernel;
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
  static void leaveBetweenLoads(int x, int y, int[] offsets, int[] sorted, int[] out) {
    int sum = 0;
    for (int k = 0; k < Math.min(y, 9); k++) {
      sum += offsets[4];
      if (sum > 10 * x) {
        break;
      }
      sum += sorted[2];
    }
    out[0] = sum;
    try {
      for (int k = 0; k < offsets[x]; k++) {
        sum += sorted[y];
      }
    } catch (ArrayIndexOutOfBoundsException e) {
      sum = -1;
    }
    out[1] = sum;
  }

  @Test
  void aLoadKeepsItsValueWhenALaterTestEndsTheFirstTrip() {
    assertAllEndAlike(
        2, (k, grid, x, y, out) -> k.leaveBetweenLoads(grid, x, y, OFFSETS, SORTED, out));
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
}
