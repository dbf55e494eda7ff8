package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.TripTest;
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
    for (BasicBlock block = predecessors.get(1); block != loop.header(); ) {
      block = flow.dominators().parent(block);
      if (block.exit() instanceof Exit.Branch branch
          && leaves(block, loop)
          && !foreign.contains(branch.condition())
          && (counts(block, loop)
              || (isOnlyExit(block, loop) && isOwn(branch.condition(), loop, new HashSet<>())))) {
        return true;
      }
    }
    return false;
  }

  private boolean leaves(BasicBlock block, Loops.Loop loop) {
    return block.exit().successors().stream()
        .anyMatch(next -> !loops.contains(loop, next) && !next.endsInFault());
  }

  /** Any other variable may cycle, as {@code (k + 1) % n} does, until another exit is taken. */
  private boolean counts(BasicBlock block, Loops.Loop loop) {
    TripTest test = TripTest.at(loops, loop, block);
    return test != null
        && (!test.counter().step().isConstant() || test.counter().constantStep() != 0);
  }

  private boolean isOnlyExit(BasicBlock exit, Loops.Loop loop) {
    return flow.blocks().stream()
        .noneMatch(block -> block != exit && loops.contains(loop, block) && leaves(block, loop));
  }

  /** Whether no inner loop gives the value, since other threads may decide where that one stops. */
  private boolean isOwn(Value value, Loops.Loop loop, Set<Value> seen) {
    if (!loops.defines(loop, value) || !seen.add(value)) {
      return true;
    }
    return value.is(Op.BLOCK_PARAMETER)
        ? loops.homeOf(value) == loop.header()
            && isOwn(flow.incoming(loop.header(), value).get(1), loop, seen)
        : value.operands().stream().allMatch(operand -> isOwn(operand, loop, seen));
  }
}
