package dev.jptx.conformance.kinds;

import static java.lang.Integer.MAX_VALUE;
import static java.lang.Integer.MIN_VALUE;

import dev.jptx.Kernel;
import dev.jptx.conformance.OnEveryDevice;
import org.junit.jupiter.api.Test;

/**
 * Constant loops. The frontend unrolls up to 256 trips that index a local array. The optimizer
 * unrolls up to 32 of any other loop, and longer loops in runs of 16 and 4.
 */
class UnrollingTest extends OnEveryDevice<UnrollingTestLauncher> {
  private static final int ROOM = 16;

  UnrollingTest() {
    super(UnrollingTestLauncher::new);
  }

  private interface Comparison {
    boolean holds(long i, long end);
  }

  private interface Loop {
    int run(int seed, int start, Comparison test, int end, int step);
  }

  private static int overAnArray(int seed, int start, Comparison test, int end, int step) {
    int[] cells = {seed, 0};
    int i = start;
    for (; test.holds(i, end); i += step) {
      cells[i & 1] = 31 * cells[0] + cells[1] + i;
    }
    return (cells[0] ^ cells[1]) + i;
  }

  private static int overAScalar(int seed, int start, Comparison test, int end, int step) {
    int hash = seed;
    int i = start;
    for (; test.holds(i, end); i += step) {
      hash = 31 * hash + i;
    }
    return hash + i;
  }

  private static int testingLast(int seed, int start, Comparison test, int end, int step) {
    int hash = seed;
    int i = start - step;
    do {
      i += step;
      hash = 31 * hash + i;
    } while (test.holds(i, end));
    return hash + i;
  }

  /** The counter lies in the upper half, so it wraps where an {@code int} would. */
  private static int countingInALong(int seed, int start, Comparison test, int end, int step) {
    long hash = seed;
    long i = (long) start << 32;
    for (; test.holds(i, (long) end << 32); i += (long) step << 32) {
      hash = 31 * hash + i;
    }
    return Long.hashCode(hash + i);
  }

  private static void comparisons(Loop loop, int seed, int[] out, int row) {
    int n = row * ROOM;
    out[n++] = loop.run(seed, 0, (i, end) -> i < end, 7, 2);
    out[n++] = loop.run(seed, 0, (i, end) -> i < end, 0, 1);
    out[n++] = loop.run(seed, -3, (i, end) -> i <= end, 6, 3);
    out[n++] = loop.run(seed, 5, (i, end) -> i <= end, 5, 1);
    out[n++] = loop.run(seed, 7, (i, end) -> i > end, -1, -2);
    out[n++] = loop.run(seed, 7, (i, end) -> i >= end, -1, -2);
    out[n++] = loop.run(seed, 9, (i, end) -> i != end, 0, -3);
    out[n++] = loop.run(seed, -9, (i, end) -> i != end, 0, 3);
    out[n++] = loop.run(seed, 4, (i, end) -> i == end, 4, -1);
    out[n++] = loop.run(seed, 4, (i, end) -> i == end, 4, 1);
    // These step away from their ends, and stop by wrapping around.
    out[n++] = loop.run(seed, MIN_VALUE + 4, (i, end) -> i < end, 0, -2);
    out[n++] = loop.run(seed, MIN_VALUE + 4, (i, end) -> i <= end, 0, -1);
    out[n++] = loop.run(seed, MAX_VALUE - 4, (i, end) -> i > end, 0, 3);
    out[n] = loop.run(seed, MAX_VALUE - 4, (i, end) -> i >= end, 0, 1);
  }

  @Kernel
  static void comparisons(int seed, int[] out) {
    comparisons(UnrollingTest::overAnArray, seed, out, 0);
    comparisons(UnrollingTest::overAScalar, seed, out, 1);
    comparisons(UnrollingTest::testingLast, seed, out, 2);
    comparisons(UnrollingTest::countingInALong, seed, out, 3);
  }

  @Test
  void eachComparisonAndSignOfStep() {
    assertAgrees(new int[4 * ROOM], (k, out) -> k.comparisons(ONE, 12345, out));
  }

  private static void around(int trips, Loop loop, int seed, int[] out, int row) {
    int n = row * ROOM;
    out[n++] = loop.run(seed, 0, (i, end) -> i < end, trips - 1, 1);
    out[n++] = loop.run(seed, 0, (i, end) -> i < end, trips, 1);
    out[n++] = loop.run(seed, 0, (i, end) -> i < end, trips + 1, 1);
    out[n++] = loop.run(seed, 0, (i, end) -> i <= end, 3 * trips, 3);
    out[n] = loop.run(seed, trips, (i, end) -> i >= end, 0, -1);
  }

  @Kernel
  static void aroundTheLimits(int seed, int[] out) {
    around(256, UnrollingTest::overAnArray, seed, out, 0);
    around(32, UnrollingTest::overAScalar, seed, out, 1);
    around(32, UnrollingTest::countingInALong, seed, out, 2);
    around(3 * 16, UnrollingTest::overAScalar, seed, out, 3);
    around(3 * 16 + 4, UnrollingTest::countingInALong, seed, out, 4);
  }

  @Test
  void countsAroundTheLimits() {
    assertAgrees(new int[5 * ROOM], (k, out) -> k.aroundTheLimits(ONE, 12345, out));
  }

  /** The first two trips are sure to come. The third depends on what the second has found. */
  @Kernel
  static void untilSettled(int[] next, int[] out) {
    int before = 0;
    int node = 0;
    for (int trips = 0; trips < 2 || node != before; trips++) {
      before = node;
      node = node < next.length ? next[node] : node;
    }
    out[0] = node;
  }

  @Test
  void aValueFromABranchIsNewInEachTrip() {
    assertAgrees(new int[1], (k, out) -> k.untilSettled(ONE, new int[] {1, 2, 3, 4, 99}, out));
  }
}
