package dev.jptx.runtime.metadata;

import dev.jptx.Dim3;
import dev.jptx.runtime.driver.Geometry;
import org.jspecify.annotations.Nullable;

/**
 * How an entry's threads cover the global ids that the user launched.
 *
 * @param idsX how many ids along x each of its threads stands for
 * @param block the entry's own, which covers one id along z; null if it keeps the user's
 */
public record IdCoverage(int idsX, int idsY, @Nullable Dim3 block) {
  public static final IdCoverage AS_LAUNCHED = new IdCoverage(1, 1, null);

  public boolean isAsLaunched() {
    return idsX == 1 && idsY == 1 && block == null;
  }

  public int threadsPerBlock(Shape launched) {
    return block == null ? launched.threadsPerBlock() : block.x() * block.y() * block.z();
  }

  /** Fills in the fewest blocks that cover the launch. */
  public Geometry cover(Shape launched, Geometry result) {
    result.blockX = block == null ? launched.blockX : block.x();
    result.blockY = block == null ? launched.blockY : block.y();
    result.blockZ = block == null ? launched.blockZ : block.z();
    result.gridX = (int) ((launched.threadsX() - 1) / ((long) result.blockX * idsX) + 1);
    result.gridY = (int) ((launched.threadsY() - 1) / ((long) result.blockY * idsY) + 1);
    result.gridZ = block == null ? launched.gridZ : (int) launched.threadsZ();
    result.sharedBytes = block == null ? launched.sharedBytes : 0;
    return result;
  }

  /**
   * The global id, along axis 0, 1 or 2, that one of the entry's threads has if ids are adjacent.
   */
  public long firstId(int axis, int blockIndex, int thread, int launchedExtent) {
    if (axis == 2) {
      return block == null ? (long) blockIndex * launchedExtent + thread : blockIndex;
    }
    long extent = block == null ? launchedExtent : axis == 0 ? block.x() : block.y();
    return (blockIndex * extent + thread) * (axis == 0 ? idsX : idsY);
  }
}
