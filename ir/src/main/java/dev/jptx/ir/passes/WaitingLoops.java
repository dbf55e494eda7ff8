package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Dominators;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Usage;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the loops that might never end once another thread has failed. */
final class WaitingLoops {
  private final ControlFlow flow;
  private final Loops loops;
  private final Usage usage;

  /** The values that may come from another thread. One that failed supplies an arbitrary value. */
  private final Set<Value> foreign = new HashSet<>();

  private WaitingLoops(ControlFlow flow, Usage usage) {
    this.flow = flow;
    this.loops = new Loops(flow);
    this.usage = usage;
    for (int known = -1; known < foreign.size(); ) {
      known = foreign.size();
      flow.blocks().forEach(this::findForeign);
    }
  }

  /** Their headers. */
  static List<BasicBlock> find(ControlFlow flow, Usage usage) {
    if (!flow.hasLoops()) {
      return List.of();
    }
    WaitingLoops analysis = new WaitingLoops(flow, usage);
    return analysis.loops.all().stream()
        .filter(loop -> !analysis.isCounted(loop))
        .map(Loops.Loop::header)
        .toList();
  }

  private void findForeign(BasicBlock block) {
    if (!flow.isLoopHeader(block)) {
      foreign.addAll(block.parameters()); // such a value may have decided which path was taken
    }
    for (Value value : block.body()) {
      if ((!value.op().isPure() && !isInput(value))
          || !Collections.disjoint(foreign, value.operands())) {
        foreign.add(value);
      }
    }
    if (block.exit() instanceof Exit.Jump jump) {
      for (int i = 0; i < jump.target().parameters().size(); i++) {
        if (foreign.contains(jump.argument(i))) {
          foreign.add(jump.target().parameters().get(i));
        }
      }
    }
  }

  private boolean isInput(Value value) {
    KernelParameter array = value.is(Op.LOAD) ? Aliasing.parameterOf(value.operand(0)) : null;
    return array != null && !usage.stored().contains(array);
  }

  /** Whether every trip passes a test that ends the loop whatever other threads do. */
  private boolean isCounted(Loops.Loop loop) {
    List<BasicBlock> predecessors = flow.predecessors(loop.header());
    if (predecessors.size() != 2) {
      return false;
    }
    Dominators dominators = flow.dominators();
    for (BasicBlock block = predecessors.get(1);
        block != loop.header();
        block = dominators.parent(block)) {
      if (dominators.parent(block).exit() instanceof Exit.Branch branch
          && !branch.successors().stream().allMatch(next -> loops.contains(loop, next))
          && !foreign.contains(branch.condition())
          && followsCounter(branch.condition(), loop, new HashSet<>())) {
        return true;
      }
    }
    return false;
  }

  /** Whether the value is computed from a variable of the loop. */
  private boolean followsCounter(Value value, Loops.Loop loop, Set<Value> seen) {
    if (!loops.defines(loop, value) || !seen.add(value)) {
      return false;
    }
    return value.is(Op.BLOCK_PARAMETER)
        ? loops.homeOf(value) == loop.header()
        : value.operands().stream().anyMatch(operand -> followsCounter(operand, loop, seen));
  }
}
