package dev.jptx.runtime.range.gpu;

import dev.jptx.DeviceArray;
import dev.jptx.Gpu;
import dev.jptx.LongArray;
import dev.jptx.Warp;
import dev.jptx.runtime.collective.SinglePassScan;
import dev.jptx.runtime.range.chain.ValueType;

/**
 * What a kernel whose threads work together takes, besides its chain.
 *
 * @param output a device array of the result's type
 * @param header counters, at first zero
 * @param exchange what blocks tell each other
 * @param rows the rows of 32 positions in one warp's share, a power of two
 * @param firstTile the blocks' shares that earlier launches have done
 * @param isShort whether the chain has so little code that a thread may have many copies of it
 */
public record Workspace(
    DeviceArray<?> output,
    LongArray header,
    LongArray exchange,
    int rows,
    long firstTile,
    boolean isShort) {
  public static final int THREADS = SinglePassScan.THREADS;
  public static final int WARPS = THREADS / Warp.SIZE;

  /** In the header, the result's tally. */
  public static final int TALLY = 0;

  static final int FINISHED_BLOCKS = 1;
  static final int NEXT_POSITION = 2;
  public static final int HEADER_LENGTH = 3;

  /** How a lane reads several positions at once. */
  Runs runs(ValueType<?, ?> type) {
    return runs(type, isShort);
  }

  /** The fewest rows in a share for which a warp makes wide loads; 0 if it never does. */
  public static int wideRows(ValueType<?, ?> type, boolean isShort) {
    return runs(type, isShort).rows();
  }

  private static Runs runs(ValueType<?, ?> type, boolean isShort) {
    if (!isShort) {
      return new Runs(0, 0);
    }
    return type instanceof ValueType.Numeric ? new Runs(4, 4 / type.words()) : new Runs(1, 4);
  }

  /** The first position of this warp's share of a tile. */
  static long warpStart(long tile, int rows) {
    return (tile * WARPS + Gpu.threadIdxX() / Warp.SIZE) * rows * Warp.SIZE;
  }
}
