package dev.jptx.ir.packed;

import dev.jptx.ir.launch.KernelEntry;

/** Requires of a launch what lets each unaligned access be one aligned access, or the fewest. */
public final class AccessAlignment {
  private AccessAlignment() {}

  public static void run(KernelEntry entry) {
    AccessSplitting.split(
        entry.kernel(),
        residue -> {
          residue.require(entry);
          return true;
        });
  }
}
