package dev.jptx.conformance.entries;

import dev.jptx.Kernel;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Indices that no test bounds directly are proved only for the launches in which they fit. */
class IndirectBoundsTest extends Sweep<IndirectBoundsTestLauncher> {
  IndirectBoundsTest() {
    super(IndirectBoundsTestLauncher::new);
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
    assertAllEndAlike(7, IndirectBoundsTestLauncher::lagging);
  }

  @Kernel
  static void afterASentinel(int offset, int count, int[] a) {
    int sum = 0;
    for (int i = 0, previous = -1; i < count; previous = i++) {
      if (i > 0) {
        sum = 31 * sum + a[offset + previous] * a[offset + i];
      }
    }
    a[0] = sum;
  }

  @Kernel
  static void greatestOdd(int offset, int count, int[] a) {
    int best = -1;
    int found = 0;
    for (int i = 0; i < count; i++) {
      if ((a[offset + i] & 1) != 0 && (best < 0 || a[offset + i] > a[offset + best])) {
        best = i;
        found++;
      }
    }
    if (found > 0) {
      a[offset + best] = found;
    }
  }

  @Test
  void aSentinelThatIsNeverUsedTurnsNoLaunchAway() {
    List<Shape<IndirectBoundsTestLauncher>> shapes =
        List.of(
            IndirectBoundsTestLauncher::afterASentinel, IndirectBoundsTestLauncher::greatestOdd);
    for (Shape<IndirectBoundsTestLauncher> shape : shapes) {
      assertAllEndAlike(7, shape);
      assertAgreesIn(
          FAST_OR_WIDE,
          (on, k) -> {
            int[] a = new Random(1).ints(7).toArray();
            shape.launch(k, ONE, 0, 7, a);
            return a;
          });
    }
  }

  @Kernel
  static void lastBelow(int limit, int count, int[] a) {
    int last = 0;
    for (int i = 0; i < Math.min(count, 30); i++) {
      a[last] += i;
      if (i < limit) {
        last = i;
      }
    }
  }

  @Test
  void theTestBeforeAnUpdateBoundsTheIndex() {
    assertAllEndAlike(7, IndirectBoundsTestLauncher::lastBelow);
    assertAgreesIn(
        FAST_OR_WIDE,
        (on, k) -> {
          int[] a = new int[7];
          k.lastBelow(ONE, 7, 20, a);
          return a;
        });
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
    assertAllEndAlike(7, IndirectBoundsTestLauncher::masked);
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
      assertAllEndAlike(length, IndirectBoundsTestLauncher::roundedDown);
    }
  }

  @Kernel
  static void narrowerRows(int width, int window, int[] a) {
    int columns = width - window + 1;
    int sum = 0;
    for (int row = 0; row < Math.min(width, 3); row++) {
      for (int column = 0; column < Math.min(columns, 9); column++) {
        sum = 31 * sum + a[row * columns + column];
      }
    }
    a[0] = sum;
  }

  @Test
  void aStrideThatIsADifference() {
    assertAllEndAlike(12, IndirectBoundsTestLauncher::narrowerRows);
    assertAgreesIn(
        FAST_OR_WIDE,
        (on, k) -> {
          int[] a = new Random(1).ints(12).toArray();
          k.narrowerRows(ONE, 6, 3, a);
          return a;
        });
  }
}
