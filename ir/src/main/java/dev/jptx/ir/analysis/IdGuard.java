package dev.jptx.ir.analysis;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A test at the start of a kernel, such as {@code if (globalIdX() < n)}: a thread whose global id
 * along the axis is not below the bound does nothing.
 */
public record IdGuard(Special.Axis axis, KernelParameter.Part bound) {
  public static List<IdGuard> allOf(IrKernel kernel) {
    List<IdGuard> guards = new ArrayList<>();
    Set<BasicBlock> seen = new HashSet<>();
    BasicBlock block = kernel.entry();
    while (seen.add(block) && hasNoEffect(block)) {
      if (block.exit() instanceof Exit.Jump jump) {
        block = jump.target();
      } else if (block.exit() instanceof Exit.Branch branch) {
        boolean outcome = doesNothing(branch.ifFalse());
        if (outcome || doesNothing(branch.ifTrue())) {
          collect(branch.condition(), outcome, guards);
          block = branch.target(outcome);
        }
      }
    }
    return guards;
  }

  private static boolean hasNoEffect(BasicBlock block) {
    return block.body().stream().allMatch(value -> value.op().isPure());
  }

  private static boolean doesNothing(BasicBlock start) {
    Set<BasicBlock> seen = new HashSet<>();
    BasicBlock block = start;
    while (hasNoEffect(block) && block.exit() instanceof Exit.Jump jump && seen.add(block)) {
      block = jump.target();
    }
    return hasNoEffect(block) && block.exit() instanceof Exit.Return;
  }

  /** Adds the guards that follow from a condition's outcome. */
  private static void collect(Value condition, boolean outcome, List<IdGuard> guards) {
    if (condition.is(Op.NOT)) {
      collect(condition.operand(0), !outcome, guards);
    } else if (condition.is(outcome ? Op.AND : Op.OR)) {
      condition.operands().forEach(operand -> collect(operand, outcome, guards));
    } else if (outcome
        && condition.is(Op.LT)
        && narrow(condition.operand(0)).aux() instanceof Special id
        && id.kind().isGlobalId()
        && narrow(condition.operand(1)).aux() instanceof KernelParameter.Part bound
        && !(bound.parameter().shape() instanceof KernelParameter.Unsigned)) {
      guards.add(new IdGuard(id.axis(), bound));
    }
  }

  private static Value narrow(Value value) {
    return value.is(Op.SEXT) ? value.operand(0) : value;
  }
}
