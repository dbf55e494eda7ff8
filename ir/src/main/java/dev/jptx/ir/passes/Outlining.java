package dev.jptx.ir.passes;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Dominators;
import dev.jptx.ir.text.IrPrinter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes one pure instruction of a branch with a {@linkplain Op#RARE rare} arm, such as the
 * reduction of an angle. Until {@link Inlining}, the code around it is then straight, and its loop
 * is innermost.
 */
public final class Outlining {
  private Outlining() {}

  public static void run(IrKernel kernel) {
    ControlFlow flow = ControlFlow.of(kernel);
    boolean changed = false;
    for (BasicBlock block : flow.blocks()) {
      if (block.exit() instanceof Exit.Branch branch
          && branch.successors().stream().anyMatch(arm -> isRare(arm, branch))) {
        changed |= outline(kernel, flow.dominators(), block, branch);
      }
    }
    if (changed) {
      ControlFlowSimplification.run(kernel);
    }
  }

  /** The mark must be about what this branch tests: its own may have been removed. */
  private static boolean isRare(BasicBlock arm, Exit.Branch branch) {
    for (Value value : arm.body()) {
      if (value.is(Op.RARE) && branch.condition().operands().contains(value.operand(0))) {
        return true;
      }
    }
    return false;
  }

  /** False unless the arms are pure, and lead only to a join of their own. */
  private static boolean outline(
      IrKernel kernel, Dominators dominators, BasicBlock block, Exit.Branch branch) {
    List<BasicBlock> region = new ArrayList<>(List.of(block));
    branch.successors().forEach(arm -> region.addAll(dominators.subtree(arm)));
    List<BasicBlock> arms = region.subList(1, region.size());
    Set<BasicBlock> onward = new HashSet<>();
    Set<Value> inputs = new LinkedHashSet<>(branch.operands());
    Set<Value> defined = new HashSet<>();
    for (BasicBlock part : arms) {
      if (part.exit() instanceof Exit.Return
          || !part.body().stream().allMatch(value -> value.op().isPure())) {
        return false;
      }
      onward.addAll(part.exit().successors());
      defined.addAll(part.parameters());
      defined.addAll(part.body());
      part.body().forEach(value -> inputs.addAll(value.operands()));
      inputs.addAll(part.exit().operands());
    }
    arms.forEach(onward::remove);
    if (onward.size() != 1) {
      return false;
    }
    inputs.removeIf(value -> value.isConstant() || defined.contains(value));
    BasicBlock join = onward.iterator().next();

    Builder out = new Builder(kernel);
    out.enter(block);
    out.at(branch.site());
    Value results =
        out.emit(Op.OUTLINED, code(region, List.copyOf(inputs), join), List.copyOf(inputs));
    List<Value> arguments = new ArrayList<>();
    for (Value parameter : join.parameters()) {
      arguments.add(
          out.emit(Op.RESULT, new Inline.Result(arguments.size(), parameter.type()), results));
    }
    out.jump(join, arguments);
    return true;
  }

  /** Without its lines, so that equal code is equal text. */
  private static Aux.Code code(List<BasicBlock> region, List<Value> inputs, BasicBlock join) {
    IrKernel code = new IrKernel("outlined", List.of());
    BasicBlock start = code.newBlock();
    Builder out = new Builder(code);
    out.jump(start, inputs.stream().map(input -> out.constant(input.type(), 0)).toList());
    inputs.forEach(input -> code.addParameter(start, input.type()));
    out.enter(start);
    Copier copier = new Copier(out);
    copier.bind(inputs, start.parameters());
    copier.copyOnward(region, join, code.newBlockLike(join));
    Rewriter.everywhere(code, (builder, value) -> value.is(Op.RARE) ? value.operand(0) : null);
    return new Aux.Code(IrPrinter.print(code).replaceAll(" +;.*", ""));
  }
}
