package dev.jptx.simulator.decoder;

import dev.jptx.simulator.async.ProductStart;
import dev.jptx.simulator.async.RegisterWatch;
import dev.jptx.simulator.numeric.LaneOp;
import dev.jptx.simulator.program.DecodedInstruction;
import dev.jptx.simulator.steps.Compute;
import dev.jptx.simulator.steps.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts a {@link RegisterWatch} before each instruction that touches the registers of a wgmma. */
final class ProductRegisters {
  private ProductRegisters() {}

  static void watch(DecodedInstruction[] code, List<Integer> temporaries) {
    BitSet watched = watchedRows(code);
    for (int row : temporaries) watched.clear(row);
    for (int pc = 0; pc < code.length; pc++) {
      BitSet reads = new BitSet();
      BitSet writes = new BitSet();
      for (Step step : code[pc].steps()) {
        if (step instanceof ProductStart) continue;
        for (int row : step.inputs) reads.set(row);
        writes.set(step.destination);
      }
      reads.and(watched);
      writes.and(watched);
      if (reads.isEmpty() && writes.isEmpty()) continue;
      code[pc] =
          code[pc].after(
              new RegisterWatch(
                  reads.stream().toArray(), writes.stream().toArray(), copyIn(code[pc]) != null));
    }
  }

  /** The registers of the products, and all that their values may be copied to. */
  private static BitSet watchedRows(DecodedInstruction[] code) {
    Deque<Integer> open = new ArrayDeque<>();
    Map<Integer, List<Integer>> copies = new HashMap<>();
    for (DecodedInstruction instruction : code) {
      Compute copy = copyIn(instruction);
      if (copy != null)
        copies.computeIfAbsent(copy.inputs[0], row -> new ArrayList<>()).add(copy.destination);
      for (Step step : instruction.steps()) {
        if (step instanceof ProductStart product) {
          for (int row : product.d) open.add(row);
          for (int row : product.fragment) open.add(row);
        }
      }
    }
    BitSet watched = new BitSet();
    while (!open.isEmpty()) {
      int row = open.remove();
      if (!watched.get(row)) open.addAll(copies.getOrDefault(row, List.of()));
      watched.set(row);
    }
    return watched;
  }

  /** The step of an instruction that only copies a register; otherwise null. */
  private static @Nullable Compute copyIn(DecodedInstruction instruction) {
    Step[] steps = instruction.steps();
    return instruction.pure()
            && steps.length == 1
            && steps[0] instanceof Compute step
            && step.op == LaneOp.MOVE
            && step.type.bits >= Integer.SIZE
        ? step
        : null;
  }
}
