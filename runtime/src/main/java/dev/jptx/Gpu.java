package dev.jptx;

/**
 * Tells a kernel's thread where it is in the grid. Outside a kernel every method throws {@link
 * IllegalStateException}. No {@code int} here ever wraps: a launch in which one that the kernel
 * reads could is refused.
 */
public final class Gpu {
  private Gpu() {}

  /** The thread's index in its block, along x. */
  public static int threadIdxX() {
    return JvmWorker.current().threadX;
  }

  /** The thread's index in its block, along y. */
  public static int threadIdxY() {
    return JvmWorker.current().threadY;
  }

  /** The thread's index in its block, along z. */
  public static int threadIdxZ() {
    return JvmWorker.current().threadZ;
  }

  /** The block's index in the grid, along x. */
  public static int blockIdxX() {
    return JvmWorker.current().blockX;
  }

  /** The block's index in the grid, along y. */
  public static int blockIdxY() {
    return JvmWorker.current().blockY;
  }

  /** The block's index in the grid, along z. */
  public static int blockIdxZ() {
    return JvmWorker.current().blockZ;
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
    return blockIdxX() * blockDimX() + threadIdxX();
  }

  /** The thread's index in the whole grid, along y. */
  public static int globalIdY() {
    return blockIdxY() * blockDimY() + threadIdxY();
  }

  /** The thread's index in the whole grid, along z. */
  public static int globalIdZ() {
    return blockIdxZ() * blockDimZ() + threadIdxZ();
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
    return (long) blockIdxX() * blockDimX() + threadIdxX();
  }

  /** As {@link #globalSizeX}, for grids of any size. */
  public static long globalSizeLong() {
    return (long) gridDimX() * blockDimX();
  }
}
