package dev.jptx.conformance.cooperative;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.barrierCount;
import static dev.jptx.Gpu.blockIdxX;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.sharedHalves;
import static dev.jptx.Gpu.sharedInts;
import static dev.jptx.Gpu.threadIdxX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.Atomics;
import dev.jptx.Block;
import dev.jptx.Dim3;
import dev.jptx.Grid;
import dev.jptx.HalfArray;
import dev.jptx.HalfPair;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import dev.jptx.Mma;
import dev.jptx.Mma.Accumulator;
import dev.jptx.Mma.HalfA;
import dev.jptx.TileLayout;
import dev.jptx.Warp;
import dev.jptx.conformance.OnEveryDevice;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A fault in one thread ends the launch, whoever waits for that thread. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ContainedFaultsTest extends OnEveryDevice<ContainedFaultsTestLauncher> {
  ContainedFaultsTest() {
    super(ContainedFaultsTestLauncher::new);
  }

  private static final int SIZE = 64;
  private static final Grid TWO = Grid.blocks(2);

  /** Divides by zero in one thread. */
  private static int one(int victim) {
    return 1 / (globalIdX() == victim ? 0 : 1);
  }

  private void assertBlames(int victim, Consumer<ContainedFaultsTestLauncher> launch) {
    KernelException failure = assertFailsAlike(launch);
    assertThat(failure).hasCauseInstanceOf(ArithmeticException.class);
    assertThat(failure.thread()).contains(new Dim3(victim % SIZE, 0, 0));
  }

  @Kernel(block = SIZE)
  static void betweenBarriers(int victim, int[] out) {
    int[] tile = sharedInts(SIZE);
    int t = threadIdxX();
    int value = t;
    for (int trip = 0; trip < 3; trip++) {
      tile[t] = value + (trip == 1 ? one(victim) : 1);
      barrier();
      value = tile[(t + 1) % SIZE];
      barrier();
    }
    out[globalIdX()] = value;
  }

  @Kernel(block = SIZE)
  static void beforeItsSlotIsWritten(int victim, int[] out) {
    int[] tile = sharedInts(SIZE);
    tile[threadIdxX()] = one(victim);
    barrier();
    out[globalIdX()] = out.length / tile[threadIdxX() ^ 1];
  }

  @Test
  void withBarriers() {
    for (int victim : new int[] {0, SIZE + 33}) {
      assertBlames(victim, k -> k.betweenBarriers(TWO, victim, new int[2 * SIZE]));
      assertBlames(victim, k -> k.beforeItsSlotIsWritten(TWO, victim, new int[2 * SIZE]));
    }
    int[] out = new int[2 * SIZE];
    kernels.betweenBarriers(TWO, -1, out);
    assertThat(out).startsWith(6, 7);
  }

  @Kernel(block = SIZE)
  static void untilAllArrive(int victim, int[] out) {
    int own = one(victim);
    while (barrierCount(own == 1) != SIZE) {}
    out[0] = 1;
  }

  @Test
  void withALoopOfBarriersThatWaitsForTheThread() {
    assertBlames(5, k -> k.untilAllArrive(TWO, 5, new int[1]));
  }

  @Kernel(block = SIZE)
  static void stepFromAVote(int victim, int[] out) {
    int step = barrierCount(one(victim) == 1) - (SIZE - 1);
    int value = 0;
    for (int k = 0; k < 100; k += step) {
      value = value * 3 + 1;
    }
    out[globalIdX()] = value;
  }

  @Kernel(block = SIZE)
  static void stepFromSharedMemory(int victim, int[] out) {
    int[] steps = sharedInts(SIZE);
    steps[threadIdxX()] = 0;
    barrier();
    steps[threadIdxX()] = one(victim);
    barrier();
    int step = steps[threadIdxX() ^ 1];
    int value = 0;
    for (int k = 0; k < 100; k += step) {
      value = value * 3 + 1;
    }
    out[globalIdX()] = value;
  }

  @Kernel(block = SIZE)
  static void stepFromGlobalMemory(int victim, int[] steps, int[] out) {
    steps[globalIdX()] = one(victim);
    barrier();
    int step = steps[globalIdX() ^ 1];
    int value = 0;
    for (int k = 0; k < 100; k += step) {
      value = value * 3 + 1;
    }
    out[globalIdX()] = value;
  }

  @Test
  void withACountedLoopWhoseStepTheThreadOwed() {
    assertBlames(5, k -> k.stepFromGlobalMemory(TWO, 5, new int[2 * SIZE], new int[2 * SIZE]));
    assertBlames(5, k -> k.stepFromAVote(TWO, 5, new int[2 * SIZE]));
    assertBlames(5, k -> k.stepFromSharedMemory(TWO, 5, new int[2 * SIZE]));
  }

  @Kernel(block = SIZE)
  static void beforeShuffles(int victim, int[] out) {
    int sum = Warp.sum(one(victim));
    out[globalIdX()] = Block.reduce(out[Warp.shuffleDown(sum, 1) + 2 * SIZE], Integer::sum);
  }

  @Test
  void withShuffles() {
    for (int victim : new int[] {0, SIZE + 31}) {
      assertBlames(victim, k -> k.beforeShuffles(TWO, victim, new int[3 * SIZE]));
    }
  }

  @Kernel(block = SIZE)
  static void inTwoWarps(int trips, int[] in, int[] out) {
    int t = threadIdxX();
    int sum = Warp.sum(in[t % 32 == 7 ? -1 : t]);
    for (int k = 0; k < trips; k++) {
      out[t] += k;
    }
    out[t] = sum;
  }

  @Test
  void theReportIsWholeThoughAnotherWarpGoesOn() {
    assertThatThrownBy(() -> kernels.inTwoWarps(Grid.blocks(1), 0, new int[SIZE], new int[SIZE]))
        .isInstanceOf(KernelException.class)
        .hasRootCauseMessage("Index -1 out of bounds for length 64");
  }

  /** A chained scan: each block waits for the total of those before it. */
  @Kernel(block = SIZE)
  static void chain(int victim, int[] totals, int[] out) {
    int[] before = sharedInts(1);
    int upToOwn = Block.inclusiveScan(one(victim), Integer::sum);
    if (threadIdxX() == SIZE - 1) {
      int total = 0;
      while (blockIdxX() > 0 && total == 0) {
        total = Atomics.getAcquire(totals, blockIdxX() - 1);
      }
      Atomics.setRelease(totals, blockIdxX(), total + upToOwn);
      before[0] = total;
    }
    barrier();
    out[globalIdX()] = before[0] + upToOwn;
  }

  @Test
  void withLaterBlocksSpinning() {
    int[] out = new int[4 * SIZE];
    assertBlames(7, k -> k.chain(Grid.blocks(4), 7, new int[4], out));
    kernels.chain(Grid.blocks(4), -1, new int[4], out);
    assertThat(out).isEqualTo(IntStream.rangeClosed(1, out.length).toArray());
  }

  /** The first thread looks at the flags in turn, until the victim has set one. */
  @Kernel(block = SIZE)
  static void inARing(int victim, int n, int[] flags, int[] trips) {
    if (globalIdX() == victim) {
      Atomics.setRelease(flags, 1, one(victim));
    } else if (globalIdX() == 0) {
      for (int k = 0; k < n && Atomics.getAcquire(flags, k) == 0; k = (k + 1) % n) {
        Atomics.add(trips, 0, 1);
      }
    }
  }

  @Kernel(block = SIZE)
  static void flagByFlag(int victim, int n, int[] flags, int[] trips) {
    if (globalIdX() == victim) {
      Atomics.setRelease(flags, 0, one(victim));
    } else if (globalIdX() == 0) {
      for (int k = 0; k < n; Atomics.add(trips, 0, 1)) {
        while (Atomics.getAcquire(flags, k) != 0) {
          k++;
        }
      }
    }
  }

  @Test
  void withALoopThatOnlySeemsToCount() {
    assertBlames(32, k -> k.inARing(Grid.blocks(1), 32, 4, new int[4], new int[1]));
    assertBlames(32, k -> k.flagByFlag(Grid.blocks(1), 32, 1, new int[4], new int[1]));
  }

  @Kernel(block = SIZE)
  static void holdingALock(int victim, int[] lock) {
    while (Atomics.exchange(lock, 0, 1) != 0) {}
    Atomics.setRelease(lock, 0, one(victim) - 1);
  }

  @Test
  void withALockHeld() {
    assertBlames(9, k -> k.holdingALock(TWO, 9, new int[1]));
  }

  @Kernel(block = SIZE)
  static void beforeAProduct(int victim, int lanes, int column, float[] out) {
    HalfArray tile = sharedHalves(256);
    for (int i = threadIdxX(); i < 256; i += SIZE) {
      tile.set(i, 1);
    }
    barrier();
    if (threadIdxX() >= lanes) {
      return;
    }
    TileLayout layout = TileLayout.rowMajor(16);
    HalfA a = Mma.loadA(tile, layout, 0, threadIdxX() == 3 ? column : 0);
    Accumulator start = new Accumulator((float) one(victim), 0, 0, 0);
    out[globalIdX()] = start.plusProduct(a, Mma.loadB(tile, layout, 0, 0)).topLeft();
  }

  /** It has no check that could fail. */
  @Kernel(block = SIZE, boundsChecks = false)
  static void productOfSome(int lanes, float[] out) {
    if (threadIdxX() >= lanes) {
      return;
    }
    HalfPair ones = HalfPair.of(1, 1);
    Accumulator sum =
        new Accumulator(0, 0, 0, 0)
            .plusProduct(new HalfA(ones, ones, ones, ones), new Mma.HalfB(ones, ones));
    out[threadIdxX()] = sum.topLeft();
  }

  @Test
  void aProductNeedsAllLanesInAKernelWithNoOtherFault() {
    assertThat(assertFailsAlike(k -> k.productOfSome(Grid.blocks(1), 33, new float[SIZE])))
        .hasRootCauseMessage("this needs all 32 lanes of the warp, but some have returned");
    float[] out = new float[SIZE];
    kernels.productOfSome(Grid.blocks(1), 32, out);
    assertThat(out).startsWith(16).endsWith(0);
  }

  @Test
  void withTensorCores() {
    assertBlames(40, k -> k.beforeAProduct(TWO, 40, SIZE, 0, new float[2 * SIZE]));
    assertThat(
            assertFailsAlike(k -> k.beforeAProduct(Grid.blocks(1), -1, SIZE, 4, new float[SIZE])))
        .hasRootCauseMessage("Index 52 is not aligned to 16 bytes");
    assertThat(assertFailsAlike(k -> k.beforeAProduct(Grid.blocks(1), -1, 33, 0, new float[SIZE])))
        .hasRootCauseMessage("this needs all 32 lanes of the warp, but some have returned");
  }
}
