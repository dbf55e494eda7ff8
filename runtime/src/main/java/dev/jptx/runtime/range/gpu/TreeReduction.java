package dev.jptx.runtime.range.gpu;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.barrierAny;
import static dev.jptx.Gpu.blockIdxX;
import static dev.jptx.Gpu.gridDimX;
import static dev.jptx.Gpu.sharedInts;
import static dev.jptx.Gpu.threadIdxX;
import static dev.jptx.runtime.range.gpu.Workspace.WARPS;

import dev.jptx.Atomics;
import dev.jptx.IntArray;
import dev.jptx.LongArray;
import dev.jptx.Warp;
import dev.jptx.runtime.collective.Monoid;
import dev.jptx.runtime.collective.Positions;
import dev.jptx.runtime.collective.Tiles;
import dev.jptx.runtime.collective.WarpScan;
import dev.jptx.runtime.range.chain.ValueType;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/**
 * Reduces a sequence in one launch, pairwise: positions 0 and 1, 2 and 3, then those pairs, and so
 * on. Each lane, warp and block takes a subtree, so the result does not depend on their sizes. The
 * last block to finish combines the blocks' results.
 *
 * @param anyOrder whether every order gives the same bits, so that a lane may fold what it reads
 */
public record TreeReduction<A>(Monoid<A> monoid, boolean anyOrder) {
  /** Enough to fill a GPU, and few for the last block to read. */
  public static final int MOST_BLOCKS = 2048;

  /** Calls {@code receiver} in one thread of the grid. */
  public void run(
      Positions<A> positions, ValueType<?, ?> type, Workspace space, Consumer<A> receiver) {
    finish(ofOwnWarp(positions, type, space), space, receiver);
  }

  /**
   * As {@link #run}, for a sum of ints. One atomic adds a block's sum to the upper half of a long
   * and counts the block in the lower half, so the last block has the total with no further access.
   */
  public void sumInts(
      Positions<A> positions, ValueType<?, ?> type, Workspace space, ToIntFunction<A> value) {
    int own = value.applyAsInt(ofBlock(ofOwnWarp(positions, type, space)));
    if (threadIdxX() == 0) {
      long before =
          Atomics.add(space.header(), Workspace.FINISHED_BLOCKS, (long) own << Integer.SIZE | 1);
      if ((int) before == gridDimX() - 1) {
        ((IntArray) space.output()).set(0, (int) (before >> Integer.SIZE) + own);
      }
    }
  }

  private A ofOwnWarp(Positions<A> positions, ValueType<?, ?> type, Workspace space) {
    long start = Workspace.warpStart(blockIdxX(), space.rows());
    return ofWarp(positions, start, space.rows(), space.runs(type));
  }

  /** Combines a value from each warp of the grid, and calls {@code receiver} in one thread. */
  void finish(A ofWarp, Workspace space, Consumer<A> receiver) {
    A ofBlock = ofBlock(ofWarp);
    LongArray results = space.exchange();
    boolean isLast = false;
    if (threadIdxX() == 0) {
      int[] words = monoid.toWords(ofBlock);
      for (int word = 0; word < words.length; word++) {
        Atomics.setRelaxed(results, (long) word * gridDimX() + blockIdxX(), words[word]);
      }
      Atomics.fence();
      isLast = Atomics.add(space.header(), Workspace.FINISHED_BLOCKS, 1) == gridDimX() - 1;
      Atomics.fence();
    }
    if (barrierAny(isLast)) {
      int rows = Integer.highestOneBit(2 * Tiles.covering(gridDimX(), Workspace.THREADS) - 1);
      A total =
          ofBlock(
              ofWarp(
                  new BlockResults<>(monoid, results),
                  Workspace.warpStart(0, rows),
                  rows,
                  new Runs(0, 0)));
      if (threadIdxX() == 0) {
        receiver.accept(total);
      }
    }
  }

  private record BlockResults<A>(Monoid<A> monoid, LongArray words) implements Positions<A> {
    @Override
    public boolean has(long base, int offset) {
      return base + offset < gridDimX();
    }

    @Override
    public A get(long base, int offset) {
      return monoid.fromWords(
          word -> (int) Atomics.getRelaxed(words, (long) word * gridDimX() + base + offset));
    }
  }

  /** Right in the first warp only. */
  private A ofBlock(A ofWarp) {
    int[] byWarp = sharedInts(WARPS * monoid.words());
    int thread = threadIdxX();
    if (Warp.lane() == 0) {
      monoid.store(byWarp, thread / Warp.SIZE, ofWarp);
    }
    barrier();
    return thread < Warp.SIZE
        ? ofLanes(thread < WARPS ? monoid.load(byWarp, thread) : monoid.identity())
        : ofWarp;
  }

  /** Takes runs while it can, and then single rows. */
  private A ofWarp(Positions<A> positions, long start, int rows, Runs runs) {
    Subtrees done = new Subtrees();
    int row = 0;
    for (; runs.count() > 0 && row + runs.rows() <= rows; row += runs.rows()) {
      long base = start + (long) row * Warp.SIZE;
      if (!runs.exist(positions, base)) {
        break;
      }
      IntFunction<A> items = runs.read(positions, base, monoid.identity());
      A[] ofRuns = Tiles.registers(runs.count(), monoid.identity());
      Tiles.repeat(
          ofRuns.length, i -> ofRuns[i] = ofRow(pairwise(items, i * runs.length(), runs.length())));
      done.add(pairwise(i -> ofRuns[i], 0, ofRuns.length), row, runs.rows());
    }
    for (; row < rows && positions.has(start + (long) row * Warp.SIZE, 0); row++) {
      long base = start + (long) row * Warp.SIZE;
      int lane = Warp.lane();
      done.add(
          ofRow(positions.has(base, lane) ? positions.get(base, lane) : monoid.identity()), row, 1);
    }
    return done.total(row);
  }

  /** Combines 1, 2 or 4 items. */
  private A pairwise(IntFunction<A> items, int first, int count) {
    A result = items.apply(first);
    if (count > 1) {
      result = monoid.combine(result, items.apply(first + 1));
    }
    if (count > 2) {
      result =
          monoid.combine(result, monoid.combine(items.apply(first + 2), items.apply(first + 3)));
    }
    return result;
  }

  private A ofRow(A own) {
    return anyOrder ? own : ofLanes(own);
  }

  /** The last lane of a Kogge-Stone scan has the pairwise total. */
  A ofLanes(A own) {
    WarpScan<A> warp = new WarpScan<>(monoid);
    return warp.total(warp.inclusive(own));
  }

  /**
   * The subtrees that wait for their right siblings: lane k keeps one of 2^k rows, if bit k of the
   * number of rows so far is set. In any order, each lane just keeps its own sum.
   */
  private final class Subtrees {
    private A own = monoid.identity();

    void add(A subtree, int firstRow, int rows) {
      if (anyOrder) {
        own = monoid.combine(own, subtree);
        return;
      }
      A merged = subtree;
      int level = Integer.numberOfTrailingZeros(rows);
      for (; (firstRow >>> level & 1) != 0; level++) {
        merged = monoid.combine(new WarpScan<>(monoid).ofLane(own, level), merged);
      }
      own = Warp.lane() == level ? merged : own;
    }

    A total(int rows) {
      if (anyOrder) {
        return ofLanes(own);
      }
      A total = monoid.identity();
      for (int levels = rows; levels != 0; levels &= levels - 1) {
        int level = Integer.numberOfTrailingZeros(levels);
        total = monoid.combine(new WarpScan<>(monoid).ofLane(own, level), total);
      }
      return total;
    }
  }
}
