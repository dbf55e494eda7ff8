package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Removes instructions and block parameters that no effect or branch depends on. */
public final class DeadCodeElimination {
  private record Slot(BasicBlock block, int index) {}

  private final boolean[] live;

  /** Live values whose sources are still to be kept. */
  private final Deque<Value> pending = new ArrayDeque<>();

  private DeadCodeElimination(IrKernel kernel) {
    live = new boolean[kernel.valueCount()];
  }

  public static void run(IrKernel kernel) {
    ControlFlow flow = ControlFlow.of(kernel);
    boolean[] live = new DeadCodeElimination(kernel).findLive(flow);
    Predicate<Value> dead = value -> !live[value.id()];
    for (BasicBlock block : flow.blocks()) {
      block.body().removeIf(dead);
      BlockParameters.removeIf(block, flow, dead);
    }
  }

  private boolean[] findLive(ControlFlow flow) {
    Map<Value, Slot> slots = new HashMap<>();
    for (BasicBlock block : flow.blocks()) {
      for (int i = 0; i < block.parameters().size(); i++) {
        slots.put(block.parameters().get(i), new Slot(block, i));
      }
      for (Value value : block.body()) {
        if (!value.op().isRemovableWhenUnused()) {
          keep(value);
        }
      }
      if (block.exit() instanceof Exit.Branch branch) {
        keep(branch.condition());
      }
    }
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      for (int i = 0; i < value.operandCount(); i++) {
        keep(value.operand(i));
      }
      Slot slot = value.is(Op.BLOCK_PARAMETER) ? slots.get(value) : null;
      if (slot != null) {
        BlockParameters.sources(slot.block, slot.index, flow).forEach(this::keep);
      }
    }
    return live;
  }

  private void keep(Value value) {
    if (!live[value.id()]) {
      live[value.id()] = true;
      pending.push(value);
    }
  }
}
