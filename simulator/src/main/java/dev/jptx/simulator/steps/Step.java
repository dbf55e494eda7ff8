package dev.jptx.simulator.steps;

import dev.jptx.simulator.memory.MemoryOrder;
import java.lang.invoke.VarHandle;

/** A part of an instruction, run over many lanes at once. */
public abstract class Step {
  /** The row that gets the result, if there is one. Fixed once the instruction is decoded. */
  public int destination;

  /** The rows that the step reads. */
  public final int[] inputs;

  protected Step(int... inputs) {
    this.inputs = inputs;
  }

  public abstract void run(StepContext context, Lanes lanes);

  public static final class ActiveMask extends Step {
    @Override
    public void run(StepContext context, Lanes lanes) {
      for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
        context.registers.put(
            destination, lane, Integer.toUnsignedLong(lanes.warp(lane / Lanes.WARP)), true);
      }
    }
  }

  public static final class Fence extends Step {
    private final MemoryOrder order;

    public Fence(MemoryOrder order) {
      this.order = order;
    }

    @Override
    public void run(StepContext context, Lanes lanes) {
      VarHandle.fullFence();
      AccessChecker checker = context.checker();
      if (checker != null) checker.fence(lanes, order);
    }
  }
}
