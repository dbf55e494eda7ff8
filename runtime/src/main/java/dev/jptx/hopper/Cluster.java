package dev.jptx.hopper;

import dev.jptx.Gpu;
import dev.jptx.runtime.intrinsic.AsyncBarriers;
import dev.jptx.runtime.intrinsic.HopperIntrinsics;

/**
 * The neighbouring blocks along x that {@code @Kernel(cluster = n)} runs at the same time. They can
 * share the loads of a {@link TilePipeline}. No block ends before the others of its cluster.
 */
public final class Cluster {
  private Cluster() {}

  /** The number of its blocks, a constant; 1 in a kernel without clusters. */
  public static int size() {
    return HopperIntrinsics.clusterSize();
  }

  /** The block's place in its cluster. */
  public static int rank() {
    return Gpu.blockIdxX() % size();
  }

  /** The cluster's place in the grid, along x. */
  public static int index() {
    return Gpu.blockIdxX() / size();
  }

  /** The number of clusters in the grid, along x. */
  public static int count() {
    return Gpu.gridDimX() / size();
  }

  /** As {@link Gpu#barrier}, for all threads of the cluster. */
  public static void barrier() {
    AsyncBarriers.clusterBarrier();
  }
}
