package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;

import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import org.junit.jupiter.api.Test;

/** A check that the launch cannot bound stays, and a correct launch still takes a fast entry. */
class UnboundedChecksTest extends AtEveryEntry<UnboundedChecksTestLauncher> {
  private static final int N = 100;

  UnboundedChecksTest() {
    super(UnboundedChecksTestLauncher::new);
  }

  private interface Launch {
    void run(
        UnboundedChecksTestLauncher kernels,
        Grid grid,
        int n,
        IntArray data,
        IntArray table,
        IntArray out);
  }

  private void assertNeedsOnly(int length, int datum, Launch launch) {
    assertAgreesIn(
        FAST_OR_WIDE,
        (on, k) -> {
          IntArray out = ints(on, N);
          launch.run(k, Grid.covering(N), N, on.ints(new int[] {datum}), ints(on, length), out);
          return out.toArray();
        });
  }

  @Kernel
  static void paged(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    if (i < n) {
      for (int t = 0; t < data[0]; t++) {
        out[i] += table[t / 16] + table[t >> 4];
      }
    }
  }

  @Kernel
  static void belowACount(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    if (i < data[0]) {
      out[i] = table[i];
    }
  }

  @Test
  void aBoundFromMemory() {
    assertNeedsOnly(3, 40, UnboundedChecksTestLauncher::paged);
    assertNeedsOnly(40, 40, UnboundedChecksTestLauncher::belowACount);
  }

  @Kernel
  static void behindIfDataAllow(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    if (i < n && Integer.bitCount(i) > data[0]) {
      out[i] = table[i - n / 8];
    }
  }

  @Kernel
  static void butterflies(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    int half = n / 25;
    if (i < n - 4) {
      out[i] = table[2 * i - (i & (half - 1)) + half];
    }
  }

  @Kernel
  static void hashed(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    if (i < n && i * 0x9E3779B9 < n) {
      out[i] = table[(i * 0x85EBCA6B) & 7];
    }
  }

  @Test
  void anIndexThatTheProverReadsOnlyInPart() {
    assertNeedsOnly(88, 3, UnboundedChecksTestLauncher::behindIfDataAllow);
    assertNeedsOnly(192, 0, UnboundedChecksTestLauncher::butterflies);
    assertNeedsOnly(8, 0, UnboundedChecksTestLauncher::hashed);
  }

  @Kernel
  static void notAtTheEndOfARow(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    if (i < n && (i + 1) % 20 != 0) {
      out[i] = table[i + 1];
    }
  }

  @Kernel
  static void whereASearchStops(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    if (i < n) {
      int k = i;
      while (k > 0 && table[k - 1] > data[0]) {
        k--;
      }
      out[i] = table[k];
    }
  }

  @Test
  void anIndexThatATestKeepsFromItsEnd() {
    assertNeedsOnly(N, 0, UnboundedChecksTestLauncher::notAtTheEndOfARow);
    assertNeedsOnly(N, 0, UnboundedChecksTestLauncher::whereASearchStops);
  }

  @Kernel
  static void clampedWindow(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    int radius = n / 25;
    if (i < n) {
      for (int j = Math.max(0, i - radius); j <= Math.min(n - 1, i + radius); j++) {
        out[i] += table[j - i + radius];
      }
    }
  }

  @Kernel
  static void masks(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    int group = n / 25;
    if (i < n) {
      out[i] = table[(i & -group) + group - 1] + table[(i & ~1) + 1] + data[i & (data[0] - 1)];
    }
  }

  @Kernel
  static void padded(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    int border = data.length;
    int side = n / 10 - 2 * border;
    int x = i % (side + 2 * border) - border;
    int y = i / (side + 2 * border) - border;
    if (i < n && x >= 0 && x < side && y >= 0 && y < side) {
      out[i] = table[y * side + x];
    }
  }

  @Kernel
  static void partners(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    int bit = n / 50;
    if (i < n && (i & bit) == 0) {
      out[i] = table[i + bit];
    }
  }

  @Kernel
  static void overlappingFrames(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    int length = table.length / 5;
    int start = i * (length - data.length);
    if (start + length <= table.length) {
      out[i] = table[start + length - 1];
    }
  }

  @Test
  void anIndexThatClampsOrMasksKeepFromItsEnd() {
    assertNeedsOnly(9, 0, UnboundedChecksTestLauncher::clampedWindow);
    assertNeedsOnly(N, 1, UnboundedChecksTestLauncher::masks);
    assertNeedsOnly(64, 0, UnboundedChecksTestLauncher::padded);
    assertNeedsOnly(N, 0, UnboundedChecksTestLauncher::partners);
    assertNeedsOnly(40, 0, UnboundedChecksTestLauncher::overlappingFrames);
  }

  @Kernel
  static void optionalBias(int n, int[] data, int[] table, int[] out) {
    int i = globalIdX();
    if (i < n) {
      out[i] = n > N ? table[i] : data[0];
    }
  }

  @Test
  void anEmptyArrayThatAnArgumentSwitchesOff() {
    assertNeedsOnly(0, 7, UnboundedChecksTestLauncher::optionalBias);
  }
}
