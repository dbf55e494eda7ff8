package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.conformance.Ptx;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Checks that are tested together, or proved across data, still fail where Java's do. */
class DataIndicesTest extends AtEveryEntry<DataIndicesTestLauncher> {
  private static final int[] EDGES = {
    -1, 0, 5, 6, 7, 8, 9, 10, Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE
  };

  DataIndicesTest() {
    super(DataIndicesTestLauncher::new);
  }

  private static int[] squares(int length) {
    return IntStream.range(0, length).map(i -> i * i).toArray();
  }

  private static void assertNoCheckStays(String kernel) {
    assertThat(Ptx.of(DataIndicesTest.class, kernel).find("(?s)(\\.entry \\w+_fast\\(.*?^})"))
        .singleElement()
        .asString()
        .doesNotContain("$fault");
  }

  @Kernel
  static void gather(int[] from, int[] to, int[] x, int[] y, int[] out) {
    int i = globalIdX();
    int sum = x[from[i]] * 3;
    sum += x[to[i]] + y[to[i]];
    sum += 100 / y[from[i] + 2];
    sum += x[y[from[i] - 1] & 15];
    out[i] = sum + y[from[i]];
  }

  @Test
  void theFirstCheckThatFailsIsReported() {
    int[] y = {1, 2, 3, 4, 12, 5, 6, 0, 7};
    for (int from : IntStream.concat(IntStream.of(EDGES), IntStream.of(1, 4)).toArray()) {
      for (int to : new int[] {-1, 8, 9, 10}) {
        assertEndsAlike(
            new int[1],
            (k, out) -> k.gather(ONE, new int[] {from}, new int[] {to}, squares(10), y, out));
      }
    }
  }

  /** The first load rests on the check before it, which shows that the array is not empty. */
  @Kernel
  static void behindACheck(int[] place, int[] x, int[] y, int[] out) {
    int p = place[globalIdX()];
    out[globalIdX()] = x[p] + x[0] + y[p];
  }

  @Test
  void aLoadStaysBehindTheCheckThatMadeItSafe() {
    assertFailsAlike(k -> k.behindACheck(ONE, new int[1], new int[0], new int[1], new int[1]));
  }

  @Kernel
  static void copyRun(int[] run, int[] in, int[] out) {
    int at = 3 * globalIdX();
    for (int k = 0; k < run[at + 2]; k++) {
      out[run[at + 1] + k] = in[run[at] + k];
    }
  }

  @Test
  void aRunOfTripsFailsAtItsFirstBadIndex() {
    for (int start : EDGES) {
      for (int length : new int[] {3, 16, 21}) {
        int[] in = squares(length + 7);
        assertEndsAlike(
            new int[40], (k, out) -> k.copyRun(ONE, new int[] {start, 2, length}, in, out));
        assertEndsAlike(
            new int[length + 7], (k, out) -> k.copyRun(ONE, new int[] {1, start, length}, in, out));
      }
    }
  }

  @Kernel
  static void visit(int[] start, int[] edge, int[] depth) {
    int v = globalIdX();
    for (int k = start[v]; k < start[v + 1]; k++) {
      if (depth[edge[k]] < 20) {
        depth[edge[k]] += k;
      }
    }
  }

  @Test
  void aRangeThatIsTestedOnce() {
    for (int[] edge : new int[][] {{3, 1, 4, 1, 5, 0, 2, 6}, {3, 1, 4, 1, 5, 0, 7, 6}}) {
      for (int first : new int[] {-1, 0, 5, Integer.MIN_VALUE}) {
        for (int end : new int[] {-1, 6, 8, 9, Integer.MAX_VALUE}) {
          assertEndsAlike(
              squares(7), (k, depth) -> k.visit(ONE, new int[] {first, end}, edge, depth));
        }
      }
    }
  }

  @Kernel
  static void search(int from, int to, int[] sorted, int[] key) {
    int i = globalIdX();
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < key[i]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    int found = low;
    high = to - 1;
    low = from;
    while (low <= high) {
      int middle = low + (high - low) / 2;
      if (sorted[middle] == key[i]) {
        found += 100 * middle;
        break;
      } else if (sorted[middle] < key[i]) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    key[i] = found;
  }

  @Test
  void aBinarySearchStaysBetweenItsEnds() {
    assertNoCheckStays("search");
    assertAgreesIn(
        FAST,
        (on, k) -> {
          int[] keys = IntStream.range(-2, 70).toArray();
          k.search(threads(keys.length), 0, 8, squares(8), keys);
          return keys;
        });
    for (int key : new int[] {-5, 16, 99}) {
      for (int from : new int[] {-1, 0, 8}) {
        for (int to : EDGES) {
          assertEndsAlike(new int[] {key}, (k, keys) -> k.search(ONE, from, to, squares(8), keys));
        }
      }
    }
  }

  private static boolean hasMore(int[] a, int k, int n) {
    return k < n && a[k] >= 0;
  }

  private static boolean isInside(int x, int n) {
    if (x < 0) {
      return false;
    }
    return x < n;
  }

  @Kernel
  static void guardedByHelpers(int n, int m, int[] a, int[] b, int[] out) {
    int i = globalIdX();
    int sum = 0;
    for (int k = i; hasMore(a, k, n); k++) {
      sum = 3 * sum + b[k];
    }
    for (int k = 0; isInside(i + k, m); k++) {
      sum = 5 * sum + b[i + k] * k;
    }
    for (int k = 1; isInside(i - k, m); k++) {
      sum = 7 * sum + a[i - k] * k;
    }
    out[i] = sum;
  }

  @Test
  void aGuardInAMethodCountsInALoopsCondition() {
    assertNoCheckStays("guardedByHelpers");
    assertAgreesIn(
        FAST_OR_WIDE,
        (on, k) -> {
          int[] out = new int[64];
          k.guardedByHelpers(
              Grid.covering(64).blockSize(32), 40, 40, squares(40), squares(40), out);
          return out;
        });
    for (int n : EDGES) {
      assertEndsAlike(
          new int[1], (k, out) -> k.guardedByHelpers(ONE, n, 3, squares(8), squares(7), out));
      assertEndsAlike(
          new int[1], (k, out) -> k.guardedByHelpers(ONE, 3, n, squares(8), squares(7), out));
    }
  }
}
