package dev.jptx.runtime.intrinsic;

/** What Hopper's API needs from the compiler, which knows these methods by name. */
public final class HopperIntrinsics {
  private HopperIntrinsics() {}

  /** The kernel's {@code cluster}. */
  public static native int clusterSize();

  /** The kernel's {@code registers}. */
  public static native int registerBudget();

  /**
   * A compile error, unless constants keep every thread from the call. The rule has a {@code %s}
   * for each size. The result is to be thrown, so that no other error follows from this one.
   */
  public static native AssertionError refuse(String rule, int... sizes);

  /** Starts the next dynamic shared array at a multiple of a constant power of two. */
  public static native void alignDynamicShared(int bytes);

  /** Whether the entry has a check left. If not, ptxas drops what this guards. */
  public static native boolean canFault();

  /** The shared address of a {@code StageLayout} for each of a constant number of stages. */
  public static native int loadStages(int stages);

  /**
   * The generic address of a tensor map, for boxes of a constant number of rows and 64 columns.
   *
   * @param array that of a {@code TensorMap} among the kernel's parameters
   */
  public static native long encodedMap(Object array, int boxRows);
}
