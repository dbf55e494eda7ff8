package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.FloatArray;
import dev.jptx.GpuGraph;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.Profile;
import dev.jptx.conformance.DeviceKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Static tables are constants in some entries, for as long as they hold what they began with. */
class ConstantTablesTest extends AtEveryEntry<ConstantTablesTestLauncher> {
  private static final String FOLDED = ".*_tables_.*";
  private static final String READ = "(?!.*_tables_)(" + FAST_OR_WIDE + ")";

  private static final float[] WEIGHTS = {0.25f, 0, -1.5f};
  private static final int[][] STEPS = {{0, 2}, {1, -3}, {4, 5}};
  private static final byte[] SIGNED = {-1, 2};
  private static final char[] LETTERS = "a\uffff".toCharArray();
  private static final long[] POWERS = new long[3];
  private static final boolean[] USED = {true, false, true};
  private static final int[] SQUARES = new int[16];
  private static final Tap[] TAPS = {
    new Tap((short) 2, new Weight((byte) -1, 0.5f), true),
    new Tap((short) 1, new Weight((byte) 1, -3), false)
  };
  private static final int RADIUS = Integer.numberOfTrailingZeros(8);
  private static final double SCALE = Math.sqrt(2);

  static {
    for (int i = 0; i < SQUARES.length; i++) {
      SQUARES[i] = i * i;
      POWERS[i % 3] = -1L << (4 * i);
    }
  }

  record Weight(byte sign, float size) {}

  record Tap(short offset, Weight weight, boolean twice) {}

  enum Side {
    NEAR(1),
    FAR(3);

    final int distance;

    Side(int distance) {
      this.distance = distance;
    }
  }

  ConstantTablesTest() {
    super(ConstantTablesTestLauncher::new);
  }

  @AfterEach
  void restoreTables() {
    WEIGHTS[1] = 0;
    STEPS[1] = new int[] {1, -3};
    SQUARES[3] = 9;
  }

  @Kernel
  static void filter(float[] in, float[] out) {
    int i = globalIdX();
    float sum = 0;
    for (int k = 0; k < WEIGHTS.length; k++) {
      sum += WEIGHTS[k] * in[i + k];
    }
    out[i] = sum * (1 / WEIGHTS[1]);
  }

  private void assertFilterTakes(String entry) {
    assertAgreesIn(
        entry,
        (on, k) -> {
          FloatArray out = on.floats(32);
          k.filter(Grid.covering(32).blockSize(32), floats(on, 34), out);
          return out.toArray();
        });
  }

  @Test
  void aTableThatChangesBetweenLaunchesIsReadUntilItChangesBack() {
    assertFilterTakes(FOLDED);
    WEIGHTS[1] = -0f;
    assertFilterTakes(READ);
    WEIGHTS[1] = 7;
    assertFilterTakes(READ);
    WEIGHTS[1] = 0;
    assertFilterTakes(FOLDED);
  }

  @Kernel
  static void walk(int[] in, int[] out) {
    int i = globalIdX();
    int sum = 0;
    for (int[] step : STEPS) {
      sum += in[i + step[0]] * step[1];
    }
    for (Tap tap : TAPS) {
      sum += ((int) (in[i + tap.offset] * tap.weight.size)) * tap.weight.sign * (tap.twice ? 2 : 1);
    }
    for (Side side : Side.values()) {
      sum += in[i + side.distance];
    }
    for (int k = 0; k < RADIUS; k++) {
      sum += USED[k] ? (int) (POWERS[k] >> 50) + SIGNED[k / 2] + LETTERS[k / 2] : SQUARES[k + 2];
    }
    out[i] = (int) (sum * SCALE);
  }

  private void assertWalkTakes(String entry) {
    assertAgreesIn(
        entry,
        (on, k) -> {
          IntArray out = on.ints(32);
          k.walk(Grid.covering(32).blockSize(32), ints(on, 36), out);
          return out.toArray();
        });
  }

  @Test
  void rowsThatAreChangedOrReplaced() {
    assertWalkTakes(FOLDED);
    STEPS[1][1] = 8;
    assertWalkTakes(READ);
    STEPS[1] = new int[] {1, -3, 0};
    assertWalkTakes(READ);
    STEPS[1] = new int[] {1, -3};
    assertWalkTakes(FOLDED);
    STEPS[1] = new int[] {1};
    assertFailsIn(ANY, (on, k) -> k.walk(ONE, ints(on, 36), on.ints(1)));
    STEPS[1] = null;
    assertThatThrownBy(() -> kernels.walk(ONE, new int[36], new int[1]))
        .hasCauseInstanceOf(NullPointerException.class);
  }

  @Test
  void recordsThatAreReplaced() {
    Tap original = TAPS[1];
    try {
      TAPS[1] = new Tap(original.offset, original.weight, true);
      assertWalkTakes(READ);
      TAPS[1] = new Tap(original.offset, original.weight, false);
      assertWalkTakes(FOLDED);
    } finally {
      TAPS[1] = original;
    }
  }

  @Test
  void anIndexFromATableStillFails() {
    assertFailsIn(ANY, (on, k) -> k.walk(ONE, ints(on, 4), on.ints(1)));
  }

  @Test
  void foldedTablesCostNoLoadsAndTheProfileSaysWhyOneIsRead() {
    assumeTrue(kind == DeviceKind.SIMULATOR, "only the simulator counts");
    Runnable launch = () -> kernels.walk(ONE, ints(device, 36), device.ints(1));
    assertThat(device.profile(launch).total().globalLoads()).isBetween(1L, 5L);
    SQUARES[3] = 0;
    Profile reading = device.profile(launch);
    assertThat(reading.total().globalLoads()).isGreaterThan(10);
    assertThat(reading.toString()).contains("SQUARES holds what its initializer put there");
  }

  @Test
  void eachReplaySeesTheTableAsItIs() {
    IntArray in = device.ints(new int[] {0, 1, 0, 0, 0});
    IntArray out = device.ints(1);
    try (GpuGraph graph = device.defaultStream().capture(() -> kernels.walk(ONE, in, out))) {
      for (int factor : new int[] {-3, 1000, -3, 2000}) {
        STEPS[1][1] = factor;
        graph.launch();
        int[] replayed = out.toArray();
        assertThat(replayed)
            .isEqualTo(assertAgrees(new int[1], (k, a) -> k.walk(ONE, in.toArray(), a)));
      }
    }
  }

  @Kernel
  static void storesFirst(int[] target, int[] out) {
    target[1] = 40;
    out[0] = SQUARES[1] + STEPS[1][1];
  }

  @Test
  void aTableThatTheLaunchWritesThroughAnArgument() {
    int[] out = new int[1];
    kernels.storesFirst(ONE, new int[2], out);
    assertThat(out).containsExactly(1 - 3);
    try {
      kernels.storesFirst(ONE, SQUARES, out);
      assertThat(out).containsExactly(40 - 3);
    } finally {
      SQUARES[1] = 1;
    }
    kernels.storesFirst(ONE, STEPS[1], out);
    assertThat(out).containsExactly(1 + 40);
  }
}
