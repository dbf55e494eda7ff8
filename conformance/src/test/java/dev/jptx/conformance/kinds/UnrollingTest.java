package dev.jptx.conformance.kinds;

import static java.lang.Integer.MAX_VALUE;
import static java.lang.Integer.MIN_VALUE;

import dev.jptx.Kernel;
import dev.jptx.conformance.OnEveryDevice;
import org.junit.jupiter.api.Test;

/** Constant loops. Each trip indexes a local array, which is what makes the compiler unroll. */
class UnrollingTest extends OnEveryDevice<UnrollingTestLauncher> {
  UnrollingTest() {
    super(UnrollingTestLauncher::new);
  }

  private interface Comparison {
    boolean holds(int i, int end);
  }

  private static int loop(int seed, int start, Comparison test, int end, int step) {
    int[] cells = {seed, 0};
    int i = start;
    for (; test.holds(i, end); i += step) {
      cells[i & 1] = 31 * cells[0] + cells[1] + i;
    }
    return (cells[0] ^ cells[1]) + i;
  }

  @Kernel
  static void comparisons(int seed, int[] out) {
    int n = 0;
    out[n++] = loop(seed, 0, (i, end) -> i < end, 7, 2);
    out[n++] = loop(seed, 0, (i, end) -> i < end, 0, 1);
    out[n++] = loop(seed, -3, (i, end) -> i <= end, 6, 3);
    out[n++] = loop(seed, 5, (i, end) -> i <= end, 5, 1);
    out[n++] = loop(seed, 7, (i, end) -> i > end, -1, -2);
    out[n++] = loop(seed, 7, (i, end) -> i >= end, -1, -2);
    out[n++] = loop(seed, 9, (i, end) -> i != end, 0, -3);
    out[n++] = loop(seed, -9, (i, end) -> i != end, 0, 3);
    out[n++] = loop(seed, 4, (i, end) -> i == end, 4, -1);
    // These step away from their ends, and stop by wrapping around.
    out[n++] = loop(seed, MIN_VALUE + 4, (i, end) -> i < end, 0, -2);
    out[n++] = loop(seed, MIN_VALUE + 4, (i, end) -> i <= end, 0, -1);
    out[n++] = loop(seed, MAX_VALUE - 4, (i, end) -> i > end, 0, 3);
    out[n] = loop(seed, MAX_VALUE - 4, (i, end) -> i >= end, 0, 1);
  }

  @Test
  void eachComparisonAndSignOfStep() {
    assertAgrees(new int[13], (k, out) -> k.comparisons(ONE, 12345, out));
  }

  @Kernel
  static void aroundTheLimit(int seed, int[] out) {
    out[0] = loop(seed, 0, (i, end) -> i < end, 255, 1);
    out[1] = loop(seed, 0, (i, end) -> i < end, 256, 1);
    out[2] = loop(seed, 0, (i, end) -> i < end, 257, 1);
    out[3] = loop(seed, 256, (i, end) -> i >= end, 0, -1);
  }

  @Test
  void countsAroundTheLimit() {
    assertAgrees(new int[4], (k, out) -> k.aroundTheLimit(ONE, 12345, out));
  }
}
