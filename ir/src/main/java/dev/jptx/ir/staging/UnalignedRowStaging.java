package dev.jptx.ir.staging;

import dev.jptx.ir.launch.KernelEntry;

/** As {@link RowStaging}, for rows that may begin anywhere: each lane loads single elements. */
public final class UnalignedRowStaging {
  private UnalignedRowStaging() {}

  public static void run(KernelEntry entry) {
    RowStaging.run(entry, false);
  }
}
