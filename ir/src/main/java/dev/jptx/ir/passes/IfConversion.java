package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Trades small branches for arithmetic: {@code c ? a : b} becomes a select, and the two branches of
 * {@code a && b} become one. Only a few cheap, pure instructions are executed speculatively for it.
 */
public final class IfConversion {
  private static final int MOST_IN_ARM = 4;

  /** More, since a test that was combined before brings its own logic along. */
  private static final int MOST_IN_TEST = 12;

  private final Builder out;
  private final int[] predecessorCounts;

  /** Is told of each block whose branch to a {@code throw} becomes a check. */
  private final Consumer<BasicBlock> onCheck;

  private IfConversion(IrKernel kernel, ControlFlow flow, Consumer<BasicBlock> onCheck) {
    this.onCheck = onCheck;
    out = new Builder(kernel);
    predecessorCounts = new int[kernel.blockCount()];
    for (BasicBlock block : flow.blocks()) {
      predecessorCounts[block.id()] = flow.predecessors(block).size();
    }
  }

  /** What was proved of a loop's later trips may rest on a branch that this makes a check of. */
  public static void run(IrKernel kernel) {
    Loops loops = new Loops(ControlFlow.of(kernel));
    run(
        kernel,
        block -> {
          if (loops.around(block) != null) {
            kernel.letChecksGuardLaterTrips();
          }
        });
  }

  static void run(IrKernel kernel, Consumer<BasicBlock> onCheck) {
    ControlFlow flow = ControlFlow.of(kernel);
    IfConversion pass = new IfConversion(kernel, flow, onCheck);
    // Last to first, so that inner choices are selects by the time the outer one is met.
    for (int i = flow.blocks().size() - 1; i >= 0; i--) {
      pass.convert(flow.blocks().get(i));
    }
  }

  private void convert(BasicBlock block) {
    out.enter(block);
    while (block.exit() instanceof Exit.Branch branch) {
      out.at(branch.site());
      absorbSoleSuccessors(branch.ifTrue());
      absorbSoleSuccessors(branch.ifFalse());
      // Only where the arms meet: a load before a loop's test would keep it from being promoted.
      if (branch.ifTrue().exit().successors().equals(branch.ifFalse().exit().successors())) {
        hoistCommonLoads(block, branch.ifTrue().body(), branch.ifFalse().body());
      }
      if (!check(block, branch, true)
          && !check(block, branch, false)
          && !select(block, branch)
          && !combine(block, branch, true)
          && !combine(block, branch, false)) {
        return;
      }
    }
  }

  /** Both arms begin by loading the same, as in {@code c ? a[i] : a[i] + 1}. */
  private static void hoistCommonLoads(BasicBlock block, List<Value> one, List<Value> other) {
    int common = 0;
    int most = Math.min(MOST_IN_TEST, Math.min(one.size(), other.size()));
    for (int i = 0; i < most && isRepeated(one, other, i); i++) {
      common = one.get(i).is(Op.LOAD) ? i + 1 : common;
    }
    for (int i = 0; i < common; i++) {
      block.body().add(one.get(0));
      other.remove(0).replaceWith(one.remove(0));
    }
  }

  /** Given that the instructions before these are. A fault names its line, so that must agree. */
  private static boolean isRepeated(List<Value> one, List<Value> other, int index) {
    Value x = one.get(index);
    Value y = other.get(index);
    boolean same =
        x.is(y.op())
            && (x.op().isCheap() || x.is(Op.LOAD) || (x.is(Op.CHECK) && x.site().equals(y.site())))
            && x.aux().equals(y.aux())
            && x.operands().size() == y.operands().size();
    for (int i = 0; same && i < x.operands().size(); i++) {
      int position = one.subList(0, index).indexOf(x.operand(i));
      same = y.operand(i) == (position < 0 ? x.operand(i) : other.get(position));
    }
    return same;
  }

  /** One arm only throws. */
  private boolean check(BasicBlock block, Exit.Branch branch, boolean side) {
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
    onCheck.accept(block);
    out.jump(branch.target(side), List.of());
    return true;
  }

  /** Both arms only compute the arguments of one jump, and perhaps what to store in one place. */
  private boolean select(BasicBlock block, Exit.Branch branch) {
    int stores = storeAlike(branch.ifTrue().body(), branch.ifFalse().body()) ? 1 : 0;
    List<Value> ifTrue = branch.ifTrue().body().subList(0, branch.ifTrue().body().size() - stores);
    List<Value> ifFalse =
        branch.ifFalse().body().subList(0, branch.ifFalse().body().size() - stores);
    // The address of a store comes with it.
    if (!(isSpeculable(ifTrue, MOST_IN_ARM + 2 * stores)
        && isSpeculable(ifFalse, MOST_IN_ARM + 2 * stores)
        && branch.ifTrue().exit() instanceof Exit.Jump onTrue
        && branch.ifFalse().exit() instanceof Exit.Jump onFalse
        && onTrue.target() == onFalse.target())) {
      return false;
    }
    block.body().addAll(ifTrue);
    block.body().addAll(ifFalse);
    if (stores > 0) {
      Value store = branch.ifTrue().body().get(ifTrue.size());
      Value other = branch.ifFalse().body().get(ifFalse.size());
      Value stored = out.emit(Op.SELECT, branch.condition(), store.operand(1), other.operand(1));
      out.at(store.site());
      out.emit(Op.STORE, store.aux(), store.operand(0), stored);
      out.at(branch.site());
    }
    List<Value> chosen = new ArrayList<>();
    for (int i = 0; i < onTrue.target().parameters().size(); i++) {
      chosen.add(out.emit(Op.SELECT, branch.condition(), onTrue.argument(i), onFalse.argument(i)));
    }
    block.exitBy(new Exit.Jump(onTrue.target(), chosen));
    predecessorCounts[onTrue.target().id()]--;
    return true;
  }

  /** One arm only tests again, and on failure does the same as the other arm. */
  private boolean combine(BasicBlock block, Exit.Branch outer, boolean side) {
    BasicBlock test = outer.target(side);
    BasicBlock giveUp = outer.target(!side);
    if (!(isSpeculable(test.body(), MOST_IN_TEST) && test.exit() instanceof Exit.Branch inner)) {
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

  private static boolean leaveAlike(BasicBlock a, BasicBlock b) {
    return a.body().isEmpty()
        && b.body().isEmpty()
        && a.exit().successors().equals(b.exit().successors())
        && a.exit().operands().equals(b.exit().operands());
  }

  private static boolean isSpeculable(List<Value> code, int most) {
    return code.size() <= most && code.stream().allMatch(value -> value.op().isCheap());
  }

  private static boolean storeAlike(List<Value> a, List<Value> b) {
    if (a.isEmpty() || b.isEmpty()) {
      return false;
    }
    Value x = a.get(a.size() - 1);
    Value y = b.get(b.size() - 1);
    return x.is(Op.STORE)
        && y.is(Op.STORE)
        && x.aux() == y.aux()
        && isSame(x.operand(0), y.operand(0), 3);
  }

  /** Each arm has its own copy of what only it needs. */
  private static boolean isSame(Value x, Value y, int depth) {
    if (x == y) {
      return true;
    }
    boolean same =
        depth > 0
            && x.is(y.op())
            && x.op().isCheap()
            && !x.is(Op.BLOCK_PARAMETER)
            && x.aux().equals(y.aux());
    for (int i = 0; same && i < x.operands().size(); i++) {
      same = isSame(x.operand(i), y.operand(i), depth - 1);
    }
    return same;
  }

  /** Stops at the size past which the arm is of no use here, which keeps the pass linear. */
  private void absorbSoleSuccessors(BasicBlock arm) {
    while (arm.exit() instanceof Exit.Jump jump
        && predecessorCounts[jump.target().id()] == 1
        && arm.body().size() <= MOST_IN_TEST) {
      List<Value> parameters = jump.target().parameters();
      for (int i = 0; i < parameters.size(); i++) {
        parameters.get(i).replaceWith(jump.argument(i));
      }
      ControlFlowSimplification.absorb(arm, jump.target());
    }
  }
}
