package dev.jptx.simulator.decoder;

import static dev.jptx.simulator.numeric.PtxType.PRED;
import static dev.jptx.simulator.numeric.PtxType.U32;

import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.steps.CopyGroups;
import dev.jptx.simulator.steps.CopySource;
import dev.jptx.simulator.steps.Store;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;

/**
 * {@code cp.async} and its groups. A copy is made at once; only the sanitizer knows that it is
 * pending.
 */
record AsyncCopyInstructions(Statement s, Operands o, Emitter e) {
  void decode() {
    if (s.has(".reduce")) throw s.error("bulk reductions are not supported");
    s.required(".async");
    if (s.has(".bulk")) {
      new BulkCopyInstructions(s, o, e).decode();
    } else if (s.has(".mbarrier")) {
      e.add(new CopyGroups(true, 0));
      new MbarrierInstructions(s, o, e).arriveAfterCopies();
    } else {
      copyOrGroup();
    }
  }

  private void copyOrGroup() {
    switch (s.required(".ca", ".cg", ".commit_group", ".wait_group", ".wait_all")) {
      case ".ca" -> copy(4);
      case ".cg" -> copy(16);
      case ".commit_group" -> e.add(new CopyGroups(true, CopyGroups.NO_WAIT));
      case ".wait_group" -> e.add(new CopyGroups(false, s.immediate(0, Integer.MAX_VALUE)));
      default -> e.add(new CopyGroups(true, 0));
    }
  }

  private void copy(int leastBytes) {
    if (s.space() != Space.SHARED || s.space() != Space.GLOBAL)
      throw s.error("cp.async copies to .shared from .global");
    int bytes = s.immediate(2, 16);
    if (bytes < leastBytes || Integer.bitCount(bytes) != 1)
      throw s.error("cp.async copies 4, 8 or 16 bytes, and 16 with .cg");
    int operands = s.operandCount();
    if (s.has(".L2::cache_hint")) o.in(--operands, PtxType.B64);
    s.ignore(".L2::");
    int size = operands < 4 ? e.constant(bytes) : sourceSize(bytes);
    int[] parts = {e.row("copied 0"), e.row("copied 1")};
    e.add(
        new CopySource(
            e.target(o.place(1, Space.GLOBAL), bytes, 1, 0, MemoryOrder.WEAK), size, parts));
    Operands.Place to = o.place(0, Space.SHARED);
    int count = Math.max(1, bytes / Long.BYTES);
    for (int i = 0; i < count; i++)
      e.add(new Store(e.target(to, bytes / count, count, i, MemoryOrder.WEAK), parts[i], true));
  }

  /** The fourth operand is a number of bytes, or a predicate that says to read none. */
  private int sourceSize(int bytes) {
    return o.isPredicate(3)
        ? e.select(o.in(3, PRED), e.constant(0), e.constant(bytes))
        : o.in(3, U32);
  }
}
