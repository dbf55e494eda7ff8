package dev.jptx.runtime.intrinsic;

import static dev.jptx.Ptx.Lanes.BLOCK;
import static dev.jptx.Ptx.Lanes.WARPGROUP;
import static dev.jptx.Ptx.Memory.NONE;
import static dev.jptx.Ptx.Memory.WRITES;

import dev.jptx.Int4;
import dev.jptx.Ptx;
import dev.jptx.Ptx.Immediate;
import dev.jptx.Ptx.InOut;

/**
 * The instructions that a warpgroup runs together. An {@link InOut} array that the text does not
 * name ties the instruction to the registers that it guards, so that no use of them passes it.
 */
public final class Wgmma {
  private static final String HOPPER = "sm_90a";

  /** The high word of every descriptor: the 128-byte swizzle, and 1024 bytes for eight rows. */
  private static final String HIGH_WORD = "0x40000040";

  private Wgmma() {}

  /**
   * The shuffle lets ptxas keep what depends on it in uniform registers, as descriptors must be.
   */
  @Ptx(value = "shfl.sync.idx.b32 %0, %1, 0, 31, -1;", memory = NONE, lanes = WARPGROUP)
  public static native int uniform(int sameInAll);

  /** The low word of a descriptor. The panels matter only to an operand that is transposed. */
  public static int descriptor(int address, int panelBytes) {
    return encode(address) | panelBytes >>> 4 << 16;
  }

  /** In a cluster, the address has the block's rank in its upper bits. */
  @Ptx(value = "and.b32 %0, %1, 0x3FFFF;\nshr.u32 %0, %0, 4;", memory = NONE)
  private static native int encode(int address);

  @Ptx(value = "wgmma.fence.sync.aligned;", lanes = WARPGROUP, architecture = HOPPER)
  public static native void fence(@InOut float[] sums, @InOut int[] a);

  @Ptx(
      value =
          ".reg .b64 a, b;\n"
              + ("mov.b64 a, {%3, " + HIGH_WORD + "};\n")
              + ("mov.b64 b, {%4, " + HIGH_WORD + "};\n")
              + "wgmma.mma_async.sync.aligned.m64n%1k16.f32.%2.%2 {%0}, a, b, %5, 1, 1, %6, %7;",
      lanes = WARPGROUP,
      architecture = HOPPER)
  public static native void multiply(
      @InOut float[] sums,
      @Immediate int columns,
      @Immediate String format,
      int a,
      int b,
      @Immediate boolean adds,
      @Immediate boolean aByColumns,
      @Immediate boolean bByRows);

  @Ptx(
      value =
          ".reg .b64 b;\n"
              + ("mov.b64 b, {%4, " + HIGH_WORD + "};\n")
              + "wgmma.mma_async.sync.aligned.m64n%1k16.f32.%2.%2 {%0}, {%3}, b, %5, 1, 1, %6;",
      lanes = WARPGROUP,
      architecture = HOPPER)
  public static native void multiply(
      @InOut float[] sums,
      @Immediate int columns,
      @Immediate String format,
      @InOut int[] a,
      int b,
      @Immediate boolean adds,
      @Immediate boolean bByRows);

  @Ptx(value = "wgmma.commit_group.sync.aligned;", lanes = WARPGROUP, architecture = HOPPER)
  public static native void commit();

  @Ptx(value = "wgmma.wait_group.sync.aligned %1;", lanes = WARPGROUP, architecture = HOPPER)
  public static native void await(@InOut float[] sums, @Immediate int pending);

  /** Four 8×8 matrices. The array says only what is written. */
  @Ptx(
      value = "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%1], {%2, %3, %4, %5};",
      memory = WRITES,
      lanes = WARPGROUP,
      target = 90)
  public static native void storeMatrices(Object shared, int first, int address, Int4 matrices);

  @Ptx(value = "cvt.rn.%1x2.f32 %0, %3, %2;", memory = NONE, target = 80)
  public static native int round(@Immediate String format, float low, float high);

  /** The next warpgroup's barrier follows, after the block's. */
  @Ptx(value = "bar.sync %0, 128;", lanes = WARPGROUP)
  public static native void barrier(int number);

  /** A barrier that no thread passes unless all are there. */
  @Ptx(value = "bar.sync 0;", lanes = BLOCK)
  public static native void gatherBlock();

  @Ptx(value = "setmaxnreg.%0.sync.aligned.u32 %1;", lanes = WARPGROUP, architecture = HOPPER)
  public static native void setRegisters(@Immediate String direction, @Immediate int count);
}
