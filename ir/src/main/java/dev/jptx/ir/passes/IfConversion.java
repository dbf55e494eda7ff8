package dev.jptx.ir.passes;

import dev.jptx.ir.Block;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.ArrayList;
import java.util.List;

/**
 * Trades small branches for arithmetic: {@code c ? a : b} becomes a select, and the two branches of
 * {@code a && b} become one. Only a few cheap, pure instructions are run in vain for it.
 */
final class IfConversion {
  private static final int MOST_IN_ARM = 4;

  /** More, since a test that was combined before brings its own logic along. */
  private static final int MOST_IN_TEST = 12;

  private final Builder out;
  private final int[] predecessorCounts;

  private IfConversion(Kernel kernel, ControlFlow flow) {
    out = new Builder(kernel);
    predecessorCounts = new int[kernel.blockCount()];
    for (Block block : flow.blocks()) {
      predecessorCounts[block.id()] = flow.predecessors(block).size();
    }
  }

  static void run(Kernel kernel) {
    ControlFlow flow = new ControlFlow(kernel);
    IfConversion pass = new IfConversion(kernel, flow);
    // Last to first, so that inner choices are selects by the time the outer one is met.
    for (int i = flow.blocks().size() - 1; i >= 0; i--) {
      pass.convert(flow.blocks().get(i));
    }
  }

  private void convert(Block block) {
    out.enter(block);
    while (block.exit() instanceof Exit.Branch branch) {
      out.at(branch.site());
      absorbSoleSuccessors(branch.ifTrue());
      absorbSoleSuccessors(branch.ifFalse());
      if (!check(block, branch, true)
          && !check(block, branch, false)
          && !select(block, branch)
          && !combine(block, branch, true)
          && !combine(block, branch, false)) {
        return;
      }
    }
  }

  /** One arm only throws. */
  private boolean check(Block block, Exit.Branch branch, boolean side) {
    List<Value> throwing = branch.target(!side).body();
    if (!branch.target(!side).endsInFault()
        || throwing.size() > MOST_IN_ARM + 1
        || !throwing.subList(0, throwing.size() - 1).stream()
            .allMatch(value -> value.op().isCheap())) {
      return false;
    }
    Value fault = throwing.get(throwing.size() - 1);
    block.body().addAll(throwing.subList(0, throwing.size() - 1));
    List<Value> operands = new ArrayList<>(fault.operands());
    operands.set(0, holds(branch, side));
    out.at(fault.site());
    out.emit(Op.CHECK, fault.aux(), operands);
    out.jump(branch.target(side), List.of());
    return true;
  }

  /** Both arms only compute the arguments of one jump. */
  private boolean select(Block block, Exit.Branch branch) {
    if (!(isSpeculable(branch.ifTrue(), MOST_IN_ARM)
        && isSpeculable(branch.ifFalse(), MOST_IN_ARM)
        && branch.ifTrue().exit() instanceof Exit.Jump onTrue
        && branch.ifFalse().exit() instanceof Exit.Jump onFalse
        && onTrue.target() == onFalse.target())) {
      return false;
    }
    block.body().addAll(branch.ifTrue().body());
    block.body().addAll(branch.ifFalse().body());
    List<Value> chosen = new ArrayList<>();
    for (int i = 0; i < onTrue.target().parameters().size(); i++) {
      chosen.add(out.emit(Op.SELECT, branch.condition(), onTrue.argument(i), onFalse.argument(i)));
    }
    block.exitBy(new Exit.Jump(onTrue.target(), chosen));
    predecessorCounts[onTrue.target().id()]--;
    return true;
  }

  /** One arm only tests again, and gives up in the same way as the other arm. */
  private boolean combine(Block block, Exit.Branch outer, boolean side) {
    Block test = outer.target(side);
    Block giveUp = outer.target(!side);
    if (!(isSpeculable(test, MOST_IN_TEST) && test.exit() instanceof Exit.Branch inner)) {
      return false;
    }
    boolean innerSide = leaveAlike(giveUp, inner.ifFalse());
    if (!innerSide && !leaveAlike(giveUp, inner.ifTrue())) {
      return false;
    }
    block.body().addAll(test.body());
    Value both = out.emit(Op.AND, holds(outer, side), holds(inner, innerSide));
    block.exitBy(new Exit.Branch(both, inner.target(innerSide), giveUp, outer.site()));
    giveUp.exit().successors().forEach(target -> predecessorCounts[target.id()]--);
    return true;
  }

  private Value holds(Exit.Branch branch, boolean side) {
    return side ? branch.condition() : out.not(branch.condition());
  }

  private static boolean leaveAlike(Block a, Block b) {
    return a.body().isEmpty()
        && b.body().isEmpty()
        && a.exit().successors().equals(b.exit().successors())
        && a.exit().operands().equals(b.exit().operands());
  }

  private static boolean isSpeculable(Block block, int most) {
    return block.body().size() <= most
        && block.body().stream().allMatch(value -> value.op().isCheap());
  }

  /** Stops at the size past which the arm is of no use here, which keeps the pass linear. */
  private void absorbSoleSuccessors(Block arm) {
    while (arm.exit() instanceof Exit.Jump jump
        && predecessorCounts[jump.target().id()] == 1
        && arm.body().size() <= MOST_IN_TEST) {
      List<Value> parameters = jump.target().parameters();
      for (int i = 0; i < parameters.size(); i++) {
        parameters.get(i).replaceWith(jump.argument(i));
      }
      TidyControlFlow.absorb(arm, jump.target());
    }
  }
}
