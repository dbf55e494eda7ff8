package dev.jptx;

import dev.jptx.runtime.jvm.JvmLane;
import dev.jptx.runtime.jvm.JvmShared;
import dev.jptx.runtime.jvm.JvmWorker;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's view of its grid and its block. Outside a kernel, all but {@link #printf} throw {@link
 * IllegalStateException}. No {@code int} id ever wraps: a launch in which one that the kernel reads
 * could is refused.
 *
 * <p>A <em>shared</em> array is one for each block, with unspecified contents. All of the block's
 * threads make it alike, outside loops. The length of a static one is a constant, and they may take
 * 48 KiB in all. Dynamic ones follow each other in the {@link Grid#sharedBytes} of the launch, each
 * aligned to its element.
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
   * Waits until every thread of the block has come here or has returned. What they wrote before is
   * then visible to each of them.
   */
  public static void barrier() {
    barrierCount(false);
  }

  /** A {@link #barrier} that counts the threads whose condition is true. */
  public static int barrierCount(boolean condition) {
    return JvmLane.current().barrier(condition);
  }

  /** A {@link #barrier} that tells whether any thread's condition is true. */
  public static boolean barrierAny(boolean condition) {
    return barrierCount(condition) != 0;
  }

  /** A {@link #barrier} that tells whether every thread's condition is true. */
  public static boolean barrierAll(boolean condition) {
    return barrierCount(!condition) == 0;
  }

  /** A static shared array of {@code float}. */
  public static float[] sharedFloats(int length) {
    return (float[]) JvmShared.declare(float.class, length).flatten();
  }

  /** A static shared array of {@code double}. */
  public static double[] sharedDoubles(int length) {
    return (double[]) JvmShared.declare(double.class, length).flatten();
  }

  /** A static shared array of {@code int}. */
  public static int[] sharedInts(int length) {
    return (int[]) JvmShared.declare(int.class, length).flatten();
  }

  /** A static shared array of {@code long}. */
  public static long[] sharedLongs(int length) {
    return (long[]) JvmShared.declare(long.class, length).flatten();
  }

  /** A static shared array of {@code short}. */
  public static short[] sharedShorts(int length) {
    return (short[]) JvmShared.declare(short.class, length).flatten();
  }

  /** A static shared array of {@code char}. */
  public static char[] sharedChars(int length) {
    return (char[]) JvmShared.declare(char.class, length).flatten();
  }

  /** A static shared array of {@code byte}. */
  public static byte[] sharedBytes(int length) {
    return (byte[]) JvmShared.declare(byte.class, length).flatten();
  }

  /** A static shared array of {@code boolean}. */
  public static boolean[] sharedBooleans(int length) {
    return (boolean[]) JvmShared.declare(boolean.class, length).flatten();
  }

  /** Static shared bytes, which can also be read as wider numbers, sliced and viewed. */
  public static ByteArray sharedByteArray(int length) {
    return new ByteArray(JvmShared.regionOf(JvmShared.declare(byte.class, length)));
  }

  /** A static shared array of float16. */
  public static HalfArray sharedHalves(int length) {
    return new HalfArray(JvmShared.regionOf(JvmShared.declare(short.class, length)));
  }

  /** A static shared array of bfloat16. */
  public static BFloat16Array sharedBFloat16s(int length) {
    return new BFloat16Array(JvmShared.regionOf(JvmShared.declare(short.class, length)));
  }

  /** A static shared array of records, which hold primitives, enums and such records. */
  @SuppressWarnings("unchecked") // Its element is the class.
  public static <R extends Record> R[] sharedRecords(Class<R> type, int length) {
    return (R[]) JvmShared.declare(type, length).flatten();
  }

  /** A dynamic shared array of {@code float}. */
  public static float[] dynamicSharedFloats(int length) {
    return (float[]) JvmShared.carve(float.class, length).flatten();
  }

  /** A dynamic shared array of {@code double}. */
  public static double[] dynamicSharedDoubles(int length) {
    return (double[]) JvmShared.carve(double.class, length).flatten();
  }

  /** A dynamic shared array of {@code int}. */
  public static int[] dynamicSharedInts(int length) {
    return (int[]) JvmShared.carve(int.class, length).flatten();
  }

  /** A dynamic shared array of {@code long}. */
  public static long[] dynamicSharedLongs(int length) {
    return (long[]) JvmShared.carve(long.class, length).flatten();
  }

  /** A dynamic shared array of {@code short}. */
  public static short[] dynamicSharedShorts(int length) {
    return (short[]) JvmShared.carve(short.class, length).flatten();
  }

  /** A dynamic shared array of {@code char}. */
  public static char[] dynamicSharedChars(int length) {
    return (char[]) JvmShared.carve(char.class, length).flatten();
  }

  /** A dynamic shared array of {@code byte}. */
  public static byte[] dynamicSharedBytes(int length) {
    return (byte[]) JvmShared.carve(byte.class, length).flatten();
  }

  /** A dynamic shared array of {@code boolean}. */
  public static boolean[] dynamicSharedBooleans(int length) {
    return (boolean[]) JvmShared.carve(boolean.class, length).flatten();
  }

  /** Dynamic shared bytes, which can also be read as wider numbers, sliced and viewed. */
  public static ByteArray dynamicSharedByteArray(int length) {
    return new ByteArray(JvmShared.regionOf(JvmShared.carve(byte.class, length)));
  }

  /** A dynamic shared array of float16. */
  public static HalfArray dynamicSharedHalves(int length) {
    return new HalfArray(JvmShared.regionOf(JvmShared.carve(short.class, length)));
  }

  /** A dynamic shared array of bfloat16. */
  public static BFloat16Array dynamicSharedBFloat16s(int length) {
    return new BFloat16Array(JvmShared.regionOf(JvmShared.carve(short.class, length)));
  }

  /** A dynamic shared array of records, which hold primitives, enums and such records. */
  @SuppressWarnings("unchecked") // Its element is the class.
  public static <R extends Record> R[] dynamicSharedRecords(Class<R> type, int length) {
    return (R[]) JvmShared.carve(type, length).flatten();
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
