package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Dominators;
import dev.jptx.ir.launch.KernelEntry;
import java.util.HashMap;
import java.util.Map;

/**
 * Turns a loop's branches to a {@code throw} into checks, before any proof. So no later trip rests
 * on them, and unrolling can move its loads above them.
 */
public final class CheckRecognition {
  private CheckRecognition() {}

  public static void run(KernelEntry entry) {
    IrKernel kernel = entry.kernel();
    if (!ControlFlow.of(kernel).hasLoops()) {
      return;
    }
    convert(kernel);
    if (ControlFlow.of(kernel).blocks().stream().anyMatch(BasicBlock::endsInFault)) {
      // The message, or a second test, often loads what the first test did.
      ValueNumbering.run(kernel);
      dropRepeatedChecks(ControlFlow.of(kernel).dominators());
      LoadElimination.run(entry);
      convert(kernel);
    }
  }

  private static void convert(IrKernel kernel) {
    DeadCodeElimination.run(kernel);
    IfConversion.run(kernel, block -> {});
    ControlFlowSimplification.run(kernel);
  }

  private static void dropRepeatedChecks(Dominators dominators) {
    Map<Value, BasicBlock> checkedIn = new HashMap<>();
    for (BasicBlock block : dominators.preorder()) {
      block.body().removeIf(value -> isRepeated(value, block, checkedIn, dominators));
    }
  }

  private static boolean isRepeated(
      Value value, BasicBlock block, Map<Value, BasicBlock> checkedIn, Dominators dominators) {
    if (!value.is(Op.CHECK)) {
      return false;
    }
    BasicBlock earlier = checkedIn.get(value.operand(0));
    if (earlier != null && dominators.dominates(earlier, block)) {
      return true;
    }
    checkedIn.put(value.operand(0), block);
    return false;
  }
}
