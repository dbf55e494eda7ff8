package dev.jptx.ir.passes;

import dev.jptx.ir.IrKernel;
import dev.jptx.ir.analysis.ControlFlow;

/**
 * Turns a loop's branches to a {@code throw} into checks. That is right only before any proof: what
 * is proved of later trips may rest on a branch, and unrolling moves their loads above a check.
 */
public final class CheckRecognition {
  private CheckRecognition() {}

  public static void run(IrKernel kernel) {
    if (ControlFlow.of(kernel).hasLoops()) {
      DeadCodeElimination.run(kernel);
      IfConversion.run(kernel, block -> true);
      ControlFlowSimplification.run(kernel);
    }
  }
}
