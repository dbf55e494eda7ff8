package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.globalIdY;

import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import org.junit.jupiter.api.Test;

/** A member of a group that is past the edge repeats another's work, which must never show. */
class UnalignedGroupsTest extends AtEveryEntry<UnalignedGroupsTestLauncher> {
  private static final String GROUPED = ".*_grouped";

  UnalignedGroupsTest() {
    super(UnalignedGroupsTestLauncher::new);
  }

  /** An update that ran twice would differ. */
  @Kernel
  static void accumulate(int from, int n, int depth, int[] a, int[] b, int[] c) {
    int j = globalIdX();
    int i = globalIdY();
    if (j < from || j >= n) {
      return;
    }
    c[i * n + j] *= 3;
    for (int k = 0; k < depth; k++) {
      c[i * n + j] += a[i * depth + k] * b[(i + k) * n + j];
    }
    c[i * n + j] += j;
  }

  @Test
  void edgesAtEitherEndOfAnyMember() {
    int rows = filling() / 128;
    for (int n : new int[] {129, 159, 161, 191, 255}) {
      for (int from : new int[] {0, 1, 33, 128}) {
        for (int depth : new int[] {1, 5}) {
          assertAgreesIn(
              GROUPED,
              (on, k) -> {
                IntArray c = ints(on, rows * n);
                k.accumulate(
                    Grid.covering(n, rows).blockSize(32, 1),
                    from,
                    n,
                    depth,
                    ints(on, rows * 5),
                    ints(on, (rows + 5) * n),
                    c);
                return c.toArray();
              });
        }
      }
    }
  }

  @Kernel
  static void lookUp(int n, int depth, int[] place, int[] table, int[] out) {
    int i = globalIdX();
    if (i < n) {
      int sum = 0;
      for (int k = 0; k < depth; k++) {
        sum = 3 * sum + place[k * n + i] * table[depth + k];
      }
      out[i] = table[place[i]] + sum;
    }
  }

  @Test
  void aFaultNamesTheThreadThatWasLaunched() {
    int n = 4 * filling() - 37;
    for (int culprit : new int[] {0, 33, n - 64, n - 1}) {
      int[] place = new int[3 * n];
      place[culprit] = 6;
      assertFailsIn(
          GROUPED,
          (on, k) ->
              k.lookUp(
                  Grid.covering(n).blockSize(32), n, 3, on.ints(place), ints(on, 6), on.ints(n)));
    }
  }
}
