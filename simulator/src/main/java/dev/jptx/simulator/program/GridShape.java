package dev.jptx.simulator.program;

import dev.jptx.simulator.Dim3;

/** The extents of a launch. Blocks and threads are numbered with x varying fastest. */
public record GridShape(Dim3 grid, Dim3 block, int sharedBytes, Dim3 cluster) {
  public static final int MAX_THREADS = 1024;

  public long blocks() {
    return volume(grid);
  }

  public long threadsPerBlock() {
    return volume(block);
  }

  public Dim3 blockAt(long number) {
    return position(grid, number);
  }

  public int blocksPerCluster() {
    return (int) volume(cluster);
  }

  /** The extent of the grid, in clusters. */
  public Dim3 clusters() {
    return new Dim3(grid.x() / cluster.x(), grid.y() / cluster.y(), grid.z() / cluster.z());
  }

  /** The number of the block that has a rank in the {@code number}th cluster. */
  public long blockOf(long number, int rank) {
    Dim3 outer = position(clusters(), number);
    Dim3 inner = position(cluster, rank);
    long y = (long) outer.y() * cluster.y() + inner.y();
    long z = (long) outer.z() * cluster.z() + inner.z();
    return (z * grid.y() + y) * grid.x() + (long) outer.x() * cluster.x() + inner.x();
  }

  public Dim3 clusterOf(long number) {
    Dim3 at = blockAt(number);
    return new Dim3(at.x() / cluster.x(), at.y() / cluster.y(), at.z() / cluster.z());
  }

  public Dim3 placeInCluster(long number) {
    Dim3 at = blockAt(number);
    return new Dim3(at.x() % cluster.x(), at.y() % cluster.y(), at.z() % cluster.z());
  }

  public int rankOf(long number) {
    Dim3 at = placeInCluster(number);
    return (at.z() * cluster.y() + at.y()) * cluster.x() + at.x();
  }

  public Dim3 threadAt(int number) {
    return position(block, number);
  }

  public static long volume(Dim3 extent) {
    return (long) extent.x() * extent.y() * extent.z();
  }

  private static Dim3 position(Dim3 extent, long number) {
    long line = number / extent.x();
    return new Dim3(
        (int) (number % extent.x()), (int) (line % extent.y()), (int) (line / extent.y()));
  }
}
