package dev.jptx.ir.analysis;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The memory of a kernel's static shared arrays. A block takes one path through their allocations,
 * so those on different paths can overlap. An array's slot is the most arrays that come before it.
 */
public final class SharedSlots {
  private final Map<Value, Integer> slots = new HashMap<>();
  private final List<Integer> sizes = new ArrayList<>();

  public SharedSlots(IrKernel kernel) {
    ControlFlow flow = ControlFlow.of(kernel);
    Map<BasicBlock, Integer> takenAfter = new HashMap<>();
    for (BasicBlock block : flow.blocks()) {
      int taken = 0;
      for (BasicBlock before : flow.predecessors(block)) {
        taken = Math.max(taken, takenAfter.getOrDefault(before, 0)); // No loop allocates.
      }
      for (Value value : block.body()) {
        if (value.is(Op.SHARED)) {
          place(value, taken++);
        }
      }
      takenAfter.put(block, taken);
    }
  }

  private void place(Value array, int slot) {
    if (slot == sizes.size()) {
      sizes.add(0);
    }
    sizes.set(slot, Math.max(sizes.get(slot), ((Aux.Bytes) array.aux()).count()));
    slots.put(array, slot);
  }

  public int slotOf(Value array) {
    return Objects.requireNonNull(slots.get(array));
  }

  /** The bytes of each slot. */
  public List<Integer> sizes() {
    return sizes;
  }
}
