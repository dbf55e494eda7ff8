package dev.jptx.algorithms.cpu;

import dev.jptx.runtime.collective.SinglePassScan;
import dev.jptx.runtime.cpu.Combinable;
import dev.jptx.runtime.cpu.TileScan;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Floating-point prefix sums, grouped as {@link SinglePassScan} groups them. A sum starts afresh
 * after each element that ends a run; such an element adds nothing.
 */
final class RoundedScan {
  private static final int SPINS = 1 << 8;

  /** Adding it changes nothing, not even the sign of a zero. */
  private static final double IDENTITY = -0.0;

  /** What is done with the sum before each element. */
  enum Result {
    INCLUSIVE,
    EXCLUSIVE,
    /** The sum of each run goes to the next element of the target. */
    RUNS
  }

  private final HeapNumbers values;
  private final boolean @Nullable [] ends;
  private final Result result;
  private final HeapNumbers target;
  private final SinglePassScan<?> kernel;
  private final int tileLength;
  private final int tiles;
  private final AtomicInteger nextTile = new AtomicInteger();

  /** The tiles that the two fields after it cover. Only the next tile's thread may use those. */
  private volatile int followed;

  private double before;
  private int runsBefore;

  RoundedScan(
      SinglePassScan<?> kernel,
      HeapNumbers values,
      boolean @Nullable [] ends,
      Result result,
      HeapNumbers target) {
    this.values = values;
    this.ends = ends;
    this.result = result;
    this.target = target;
    this.kernel = kernel;
    tileLength = kernel.tileLength();
    tiles = (int) (((long) values.length + tileLength - 1) / tileLength);
    before = result == Result.EXCLUSIVE ? 0.0 : IDENTITY;
  }

  /** One pass, as in the kernel: a tile waits only for the one before, which has been started. */
  void scan() {
    int cores = Runtime.getRuntime().availableProcessors();
    Chunks.inParallel(Math.max(1, Math.min(cores, tiles / 2)), thread -> work());
  }

  @SuppressWarnings("ThreadPriorityCheck") // The earlier tile's thread may need the core.
  private void work() {
    Tile tile = new Tile();
    for (int number; (number = nextTile.getAndIncrement()) < tiles; ) {
      try {
        tile.sum(number * tileLength);
      } finally { // After an error too, or the others would wait for ever.
        for (int spin = 0; followed < number; spin++) {
          if (spin < SPINS) {
            Thread.onSpinWait();
          } else {
            Thread.yield();
          }
        }
        tile.follow();
        followed = number + 1;
      }
      tile.finish();
    }
  }

  private final class Tile {
    private final int slots = TileScan.slots(kernel, Math.min(tileLength, values.length));
    private final Object array = Array.newInstance(values.array.getClass().componentType(), slots);
    private final HeapNumbers sums = new HeapNumbers(array);
    private final boolean[] restarts = new boolean[ends == null ? 0 : slots];
    private final Combinable operands;
    private final TileScan scan;
    private int start;
    private int length;
    private int runs;
    private int firstRun;

    Tile() {
      Combinable plain =
          array instanceof float[] floats
              ? new FloatSums(floats)
              : new DoubleSums((double[]) array);
      operands = ends == null ? plain : new RunSums(plain, restarts);
      scan = TileScan.of(kernel, operands);
      sums.setReal(TileScan.IDENTITY, IDENTITY);
    }

    void sum(int first) {
      start = first;
      length = Math.min(tileLength, values.length - first);
      System.arraycopy(values.array, values.offset + start, array, TileScan.ELEMENTS, length);
      runs = 0;
      for (int i = 0; ends != null && i < length; i++) {
        restarts[TileScan.ELEMENTS + i] = ends[start + i];
        if (ends[start + i]) {
          sums.setReal(TileScan.ELEMENTS + i, IDENTITY);
          runs++;
        }
      }
      scan.reduce(length);
    }

    void follow() {
      firstRun = runsBefore;
      runsBefore += runs;
      sums.setReal(TileScan.BEFORE, before);
      operands.combine(TileScan.TOTAL, TileScan.BEFORE, TileScan.TOTAL);
      before = sums.real(TileScan.TOTAL);
    }

    void finish() {
      scan.finish(result != Result.INCLUSIVE);
      if (ends == null) {
        System.arraycopy(array, TileScan.ELEMENTS, target.array, target.offset + start, length);
        return;
      }
      for (int i = 0, next = firstRun; i < length; i++) {
        if (ends[start + i]) {
          target.setReal(
              next++, values.add(sums.real(TileScan.ELEMENTS + i), values.real(start + i)));
        }
      }
    }
  }

  private static final class FloatSums implements Combinable {
    private final float[] sums;

    FloatSums(float[] sums) {
      this.sums = sums;
    }

    @Override
    public void combine(int target, int earlier, int later) {
      sums[target] = sums[earlier] + sums[later];
    }

    @Override
    public void move(int target, int source) {
      sums[target] = sums[source];
    }
  }

  private static final class DoubleSums implements Combinable {
    private final double[] sums;

    DoubleSums(double[] sums) {
      this.sums = sums;
    }

    @Override
    public void combine(int target, int earlier, int later) {
      sums[target] = sums[earlier] + sums[later];
    }

    @Override
    public void move(int target, int source) {
      sums[target] = sums[source];
    }
  }

  /** Each partial sum goes with a flag that tells whether it covers the end of a run. */
  private static final class RunSums implements Combinable {
    private final Combinable sums;
    private final boolean[] restarts;

    RunSums(Combinable sums, boolean[] restarts) {
      this.sums = sums;
      this.restarts = restarts;
    }

    @Override
    public void combine(int target, int earlier, int later) {
      if (restarts[later]) {
        move(target, later);
      } else {
        sums.combine(target, earlier, later);
        restarts[target] = restarts[earlier];
      }
    }

    @Override
    public void move(int target, int source) {
      sums.move(target, source);
      restarts[target] = restarts[source];
    }
  }
}
