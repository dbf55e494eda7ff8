package dev.jptx.ir.loops;

import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.launch.KernelEntry;

/**
 * Brings loops that count to one form, which the prover and the unroller read: the test is at the
 * top, a counter rises to a bound, and each index is a function of that counter.
 */
public final class LoopCanonicalization {
  private LoopCanonicalization() {}

  public static void run(KernelEntry entry) {
    if (ControlFlow.of(entry.kernel()).hasLoops()) {
      TopTests.run(entry);
      TestedCounters.run(entry.kernel());
      RisingCounters.run(entry);
      DerivedIndices.run(entry.kernel());
    }
  }
}
