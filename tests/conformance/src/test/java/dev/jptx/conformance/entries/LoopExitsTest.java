package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;

import dev.jptx.Grid;
import dev.jptx.Kernel;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Loops that leave by a throw or a return, which later trips rely on or which loads itself. */
class LoopExitsTest extends AtEveryEntry<LoopExitsTestLauncher> {
  private static final int TRIPS = 40;

  LoopExitsTest() {
    super(LoopExitsTestLauncher::new);
  }

  private static int[] filled(int value) {
    int[] array = new int[TRIPS];
    Arrays.fill(array, value);
    return array;
  }

  /** The load in the message keeps the test a branch, from which the next index is proved. */
  @Kernel
  static void skipAlong(int[] a, int[] steps, int[] out) {
    int sum = 0;
    for (int k = 0, at = 0; k < steps.length; k++) {
      sum += a[at];
      at += steps[k] & 255;
      if (at >= a.length) {
        throw new IllegalStateException("by " + steps[k]);
      }
    }
    out[globalIdX()] = sum;
  }

  @Test
  void noTripLoadsBeforeTheThrowThatGuardsIt() {
    assertFailsIn(ANY, (on, k) -> k.skipAlong(ONE, new int[4], filled(1), new int[1]));
  }

  @Kernel(boundsChecks = false)
  static void follow(int[] a, int[] links, int[] out) {
    int sum = 0;
    for (int k = 0, at = 0; k < links.length; k++) {
      sum += a[at];
      at = Objects.checkIndex(links[k], a.length);
    }
    out[globalIdX()] = sum;
  }

  @Kernel(boundsChecks = false)
  static void upToAZero(int most, int[] a, int[] out) {
    int sum = 0;
    for (int k = 0; k < most; k++) {
      sum += a[k];
      if (a[k] == 0) {
        throw new IllegalStateException();
      }
    }
    out[globalIdX()] = sum;
  }

  @Test
  void withoutBoundsChecksAnyCheckMayGuardALaterTrip() {
    assertFailsIn(ANY, (on, k) -> k.follow(ONE, new int[4], filled(-1 << 26), new int[1]));
    assertFailsIn(ANY, (on, k) -> k.upToAZero(ONE, TRIPS, new int[] {1, 1, 1, 0}, new int[1]));
  }

  @Kernel
  static void lookUp(int key, int[] keys, int[][] rows, int[] out) {
    int i = globalIdX();
    for (int k = 0; k < keys.length; k++) {
      if (keys[k] == key) {
        out[i] = rows[i][k];
        return;
      }
    }
  }

  @Test
  void aSearchIndexesARowOnItsWayOut() {
    int[] keys = IntStream.range(0, TRIPS).toArray();
    assertAgreesIn(
        ANY,
        (on, k) -> {
          int[] out = new int[1];
          k.lookUp(ONE, 21, keys, new int[][] {keys.clone()}, out);
          return out;
        });
    assertFailsIn(ANY, (on, k) -> k.lookUp(ONE, 21, keys, new int[1][9], new int[1]));
  }

  @Kernel
  static void sumRows(int n, int[] a, int[] ids, int[] names, int[] out) {
    int i = globalIdX();
    int sum = 0;
    for (int j = 0; j < n; j++) {
      if (a[i * n + j] < 0) {
        throw new IllegalArgumentException("bad " + names[ids[i] * n + j]);
      }
      sum += a[i * n + j];
    }
    out[i] = sum;
  }

  @Test
  void aMessageLoadsAlongAnotherRow() {
    int n = 128;
    int[] a = new int[32 * n];
    a[5 * n + 70] = -1;
    int[] names = IntStream.range(0, n).toArray();
    assertFailsIn(
        ANY,
        (on, k) -> k.sumRows(Grid.blocks(1).blockSize(32), n, a, new int[32], names, new int[32]));
  }
}
