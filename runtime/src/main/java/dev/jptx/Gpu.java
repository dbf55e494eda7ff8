package dev.jptx;

import org.jspecify.annotations.Nullable;

/**
 * Tells a kernel's thread where it is in the grid. Outside a kernel every such method throws {@link
 * IllegalStateException}. No {@code int} here ever wraps: a launch in which one that the kernel
 * reads could is refused.
 */
public final class Gpu {
  private Gpu() {}

  /** The thread's index in its block, along x. */
  public static int threadIdxX() {
    return globalIdX() - blockIdxX() * blockDimX();
  }

  /** The thread's index in its block, along y. */
  public static int threadIdxY() {
    return globalIdY() - blockIdxY() * blockDimY();
  }

  /** The thread's index in its block, along z. */
  public static int threadIdxZ() {
    return globalIdZ() - blockIdxZ() * blockDimZ();
  }

  /** The block's index in the grid, along x. */
  public static int blockIdxX() {
    return JvmWorker.current().blockX();
  }

  /** The block's index in the grid, along y. */
  public static int blockIdxY() {
    return globalIdY() / blockDimY();
  }

  /** The block's index in the grid, along z. */
  public static int blockIdxZ() {
    return globalIdZ() / blockDimZ();
  }

  /** The number of threads in a block, along x. */
  public static int blockDimX() {
    return JvmWorker.current().shape.blockX;
  }

  /** The number of threads in a block, along y. */
  public static int blockDimY() {
    return JvmWorker.current().shape.blockY;
  }

  /** The number of threads in a block, along z. */
  public static int blockDimZ() {
    return JvmWorker.current().shape.blockZ;
  }

  /** The number of blocks in the grid, along x. */
  public static int gridDimX() {
    return JvmWorker.current().shape.gridX;
  }

  /** The number of blocks in the grid, along y. */
  public static int gridDimY() {
    return JvmWorker.current().shape.gridY;
  }

  /** The number of blocks in the grid, along z. */
  public static int gridDimZ() {
    return JvmWorker.current().shape.gridZ;
  }

  /** The thread's index in the whole grid, along x. */
  public static int globalIdX() {
    return (int) JvmWorker.current().firstX + JvmWorker.current().placeInRow;
  }

  /** The thread's index in the whole grid, along y. */
  public static int globalIdY() {
    return JvmWorker.current().globalY;
  }

  /** The thread's index in the whole grid, along z. */
  public static int globalIdZ() {
    return JvmWorker.current().globalZ;
  }

  /** The number of threads in the whole grid, along x. */
  public static int globalSizeX() {
    return gridDimX() * blockDimX();
  }

  /** The number of threads in the whole grid, along y. */
  public static int globalSizeY() {
    return gridDimY() * blockDimY();
  }

  /** The number of threads in the whole grid, along z. */
  public static int globalSizeZ() {
    return gridDimZ() * blockDimZ();
  }

  /** As {@link #globalIdX}, for grids of any size. */
  public static long globalIdLong() {
    return JvmWorker.current().globalX();
  }

  /** As {@link #globalSizeX}, for grids of any size. */
  public static long globalSizeLong() {
    return (long) gridDimX() * blockDimX();
  }

  /**
   * Prints as {@code System.out.printf} does. The text appears at the latest when the host next
   * waits for the device. Each thread's output is in order.
   */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  public static void printf(String format, @Nullable Object... arguments) {
    System.out.print(String.format(format, arguments)); // In one piece, among other threads' text.
  }
}
