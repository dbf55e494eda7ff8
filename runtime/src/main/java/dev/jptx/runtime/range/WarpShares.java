package dev.jptx.runtime.range;

import dev.jptx.runtime.range.gpu.TreeReduction;
import dev.jptx.runtime.range.gpu.Workspace;

/**
 * How a launch shares out positions.
 *
 * @param rows the rows of 32 positions that a warp takes, a power of two
 */
record WarpShares(int rows, long blocks) {
  /** The most that leaves a sum of two such numbers an {@code int}. */
  static final int MOST_ROWS = 1 << 29;

  /** A short chain's warp takes this many rows, to pay for what its block does at the end. */
  private static final int EFFICIENT_ROWS = 64;

  /** It takes fewer rows until the launch has about this many blocks. */
  private static final int LEAST_BLOCKS = 256;

  /**
   * A chain that is not short may do much for each index, so it gets as many warps as it can. Once
   * the positions fill a block with {@code wideRows}, no warp takes fewer.
   */
  static WarpShares of(long positions, int wideRows, int mostRows, boolean isShort) {
    boolean isWide =
        0 < wideRows && wideRows <= mostRows && positions >= (long) wideRows * Workspace.THREADS;
    int rows = isWide ? wideRows : 1;
    while (rows < mostRows
        && blocks(positions, rows)
            > (isShort && rows < EFFICIENT_ROWS ? LEAST_BLOCKS : TreeReduction.MOST_BLOCKS)) {
      rows *= 2;
    }
    return new WarpShares(rows, Math.max(1, blocks(positions, rows)));
  }

  private static long blocks(long positions, int rows) {
    return -Math.floorDiv(-positions, (long) rows * Workspace.THREADS);
  }
}
