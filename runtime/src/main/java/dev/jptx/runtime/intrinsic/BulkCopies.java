package dev.jptx.runtime.intrinsic;

import static dev.jptx.Ptx.Lanes.ALL;
import static dev.jptx.Ptx.Memory.NONE;
import static dev.jptx.Ptx.Memory.WRITES;

import dev.jptx.Ptx;

/**
 * Copies of a tensor's boxes. The hardware keeps them within the tensor, except that a store writes
 * all of the 16 bytes in which a row ends. The two arrays of each method only tell the compiler
 * what is written and what is read.
 */
public final class BulkCopies {
  private static final String LOAD =
      "cp.async.bulk.tensor.3d.shared::cluster.global.tile.mbarrier::complete_tx::bytes";

  private BulkCopies() {}

  /** A box's first element, in the tensor that the encoded map at this address describes. */
  public record Box(long map, int column, int row, int layer) {}

  /** True in one lane, always the same. Under it, ptxas knows that a copy is started only once. */
  @Ptx(value = "elect.sync _|%0, -1;", memory = NONE, lanes = ALL, target = 90, version = 80)
  public static native boolean isLeader();

  @Ptx(
      value = LOAD + " [%2], [%3, {%4, %5, %6}], [%7];",
      memory = WRITES,
      target = 90,
      version = 80)
  public static native void load(
      Object shared, int first, Object global, int start, int address, Box box, int barrier);

  /** Fills the same place, and signals the same barrier, in each block of the mask. */
  @Ptx(
      value =
          ".reg .b16 blocks;\ncvt.u16.u32 blocks, %8;\n"
              + LOAD
              + ".multicast::cluster [%2], [%3, {%4, %5, %6}], [%7], blocks;",
      memory = WRITES,
      architecture = "sm_90a")
  public static native void multicast(
      Object shared,
      int first,
      Object global,
      int start,
      int address,
      Box box,
      int barrier,
      int mask);

  @Ptx(
      value =
          "cp.async.bulk.tensor.3d.global.shared::cta.tile.bulk_group [%3, {%4, %5, %6}], [%2];",
      memory = WRITES,
      target = 90,
      version = 80)
  public static native void store(
      Object global, int first, Object shared, int start, int address, Box box);

  /** Stores one element at once, so many bytes into an array. Nothing checks that place. */
  @Ptx(
      value =
          """
          .reg .b16 element;
          .reg .b64 place;
          ld.shared.u16 element, [%2];
          add.s64 place, %0, %3;
          st.global.b16 [place], element;""",
      memory = WRITES)
  public static native void storeElement(
      Object global, int first, Object shared, int start, int address, long offset);

  @Ptx(value = "cp.async.bulk.commit_group;", target = 90, version = 80)
  public static native void commitStores();

  /** Waits until the thread's stores have read their shared memory. */
  @Ptx(value = "cp.async.bulk.wait_group.read 0;", target = 90, version = 80)
  public static native void awaitSources();

  /** Shows the thread's writes in shared memory to copies and products. */
  @Ptx(value = "fence.proxy.async.shared::cta;", target = 90, version = 80)
  public static native void fence();
}
