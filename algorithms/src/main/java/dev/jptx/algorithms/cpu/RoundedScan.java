package dev.jptx.algorithms.cpu;

import dev.jptx.runtime.collective.SinglePassScan;
import dev.jptx.runtime.collective.Tiles;
import dev.jptx.runtime.cpu.Combinable;
import dev.jptx.runtime.cpu.TileRelay;
import dev.jptx.runtime.cpu.TileScan;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Floating-point prefix sums, grouped as {@link SinglePassScan} groups them. A sum starts afresh
 * after each element that ends a run; such an element adds nothing.
 */
final class RoundedScan {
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

  /** These two cover the tiles that have followed. */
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
    before = result == Result.EXCLUSIVE ? 0.0 : IDENTITY;
  }

  void scan() {
    int tiles = Tiles.covering(values.length, tileLength);
    TileRelay relay = new TileRelay(Tile::new, () -> false);
    AtomicInteger next = new AtomicInteger();
    Chunks.inParallel(
        Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), tiles / 2)),
        thread -> {
          for (int number; (number = next.getAndIncrement()) < tiles; ) {
            relay.run(number);
          }
        });
  }

  private final class Tile implements TileRelay.Tile {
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

    @Override
    public void start(long number) {
      start = (int) number * tileLength;
      length = Math.min(tileLength, values.length - start);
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

    @Override
    public void follow() {
      firstRun = runsBefore;
      runsBefore += runs;
      sums.setReal(TileScan.BEFORE, before);
      operands.combine(TileScan.TOTAL, TileScan.BEFORE, TileScan.TOTAL);
      before = sums.real(TileScan.TOTAL);
    }

    @Override
    public void finish() {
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
