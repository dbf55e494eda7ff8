package dev.jptx.ir.staging;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Brings every thread that does not fail to one block. A thread that would have returned without
 * passing it comes there instead, when its own work is done, with zeros for the block's parameters.
 *
 * <p>The values from before the block then no longer dominate it. So the code from there on is
 * copied, and gets them as further parameters, or computes them again.
 */
final class Rendezvous {
  private final Set<Value> defined = new HashSet<>();

  /** Each comes after those that it uses. */
  private final Set<Value> recomputed = new LinkedHashSet<>();

  private final Set<Value> passed = new LinkedHashSet<>();

  private Rendezvous() {}

  /**
   * The block lies in no loop, and has one predecessor. Returns the map from the values that follow
   * it to their copies.
   */
  static Copier at(IrKernel kernel, BasicBlock block) {
    ControlFlow flow = ControlFlow.of(kernel);
    List<BasicBlock> after = reachable(flow, block, block);
    List<BasicBlock> before = reachable(flow, kernel.entry(), block);
    Rendezvous earlier = new Rendezvous();
    earlier.collect(after);

    List<Value> needed = new ArrayList<>(block.parameters());
    needed.addAll(earlier.passed);
    BasicBlock meeting = kernel.newBlock();
    needed.forEach(value -> kernel.addParameter(meeting, value.type()));
    Builder out = new Builder(kernel);
    out.enter(meeting);
    Copier copier = new Copier(out);
    copier.bind(needed, meeting.parameters());
    copier.copy(List.copyOf(earlier.recomputed));
    copier.copyRegion(after);

    BasicBlock predecessor = flow.predecessors(block).get(0);
    List<Value> arguments = new ArrayList<>(predecessor.jumpArguments());
    arguments.addAll(earlier.passed);
    predecessor.exitBy(new Exit.Jump(meeting, arguments));
    List<Value> zeros = needed.stream().map(value -> out.constant(value.type(), 0)).toList();
    for (BasicBlock last : before) {
      if (last.exit() instanceof Exit.Return && !last.endsInFault()) {
        last.exitBy(new Exit.Jump(meeting, zeros));
      }
    }
    return copier;
  }

  /** In reverse postorder, by paths that do not go on to {@code avoided}. */
  private static List<BasicBlock> reachable(ControlFlow flow, BasicBlock from, BasicBlock avoided) {
    Set<BasicBlock> reached = new LinkedHashSet<>(List.of(from));
    for (BasicBlock block : flow.blocks()) {
      if (block != avoided && flow.predecessors(block).stream().anyMatch(reached::contains)) {
        reached.add(block);
      }
    }
    return List.copyOf(reached);
  }

  private void collect(List<BasicBlock> region) {
    for (BasicBlock block : region) {
      defined.addAll(block.parameters());
      defined.addAll(block.body());
    }
    for (BasicBlock block : region) {
      block.body().forEach(value -> value.operands().forEach(this::need));
      block.exit().operands().forEach(this::need);
    }
  }

  /** An address that is computed again still shows which array it points into. */
  private void need(Value value) {
    if (value.isConstant() || defined.contains(value) || recomputed.contains(value)) {
      return;
    }
    boolean cheap = value.op().isCheap() && !value.is(Op.BLOCK_PARAMETER) && !value.is(Op.RESULT);
    if (cheap || value.is(Op.OUTLINED)) { // No parameter can hold a tuple.
      value.operands().forEach(this::need);
      recomputed.add(value);
    } else {
      passed.add(value);
    }
  }
}
