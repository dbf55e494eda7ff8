package dev.jptx.runtime.metadata;

import dev.jptx.runtime.driver.Geometry;

/** A grid as one kernel runs it. */
public final class Shape extends Geometry {
  public long threadsX() {
    return (long) gridX * blockX;
  }

  public long threadsY() {
    return (long) gridY * blockY;
  }

  public long threadsZ() {
    return (long) gridZ * blockZ;
  }

  public boolean isEmpty() {
    return gridX == 0 || gridY == 0 || gridZ == 0;
  }

  public void requireWholeWarps(String kernel) {
    if (threadsPerBlock() % 32 != 0) {
      throw new IllegalArgumentException(
          ("%s has operations that need all 32 lanes of a warp, so its blocks cannot have %s"
                  + " threads; use a multiple of 32, or Warp's masked forms")
              .formatted(kernel, threadsPerBlock()));
    }
  }

  public void requireWholeClusters(String kernel, int cluster) {
    if (gridX % cluster != 0) {
      throw new IllegalArgumentException(
          "%s has clusters of %s blocks, so it cannot have %s blocks along x; use a multiple of %2$s"
              .formatted(kernel, cluster, gridX));
    }
  }

  /** Refuses more threads along x, y or z than the kernel's {@code int} ids can count. */
  public void requireAtMost(String kernel, long[] limits) {
    requireAtMost(kernel, 'x', threadsX(), limits[0]);
    requireAtMost(kernel, 'y', threadsY(), limits[1]);
    requireAtMost(kernel, 'z', threadsZ(), limits[2]);
  }

  private static void requireAtMost(String kernel, char axis, long threads, long limit) {
    if (threads > limit) {
      throw new IllegalArgumentException(
          ("%s: the grid has %s threads along %s, but above %s an int id or size that the kernel"
                  + " reads would wrap; use globalIdLong() and globalSizeLong(), or a smaller grid")
              .formatted(kernel, threads, axis, limit));
    }
  }
}
