package dev.jptx.simulator;

import java.lang.invoke.VarHandle;

/** A part of an instruction, run over many lanes at once. */
abstract class Step {
  /** The row that gets the result, if there is one. Fixed once the instruction is decoded. */
  int destination;

  /** The rows that the step reads. */
  final int[] inputs;

  Step(int... inputs) {
    this.inputs = inputs;
  }

  abstract void run(Worker worker, Lanes lanes);

  static final class ActiveMask extends Step {
    @Override
    void run(Worker worker, Lanes lanes) {
      for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
        worker.registers.put(
            destination, lane, Integer.toUnsignedLong(lanes.warp(lane / Lanes.WARP)), true);
      }
    }
  }

  static final class Fence extends Step {
    private final Order order;

    Fence(Order order) {
      this.order = order;
    }

    @Override
    void run(Worker worker, Lanes lanes) {
      VarHandle.fullFence();
      if (worker.sanitizer != null) worker.sanitizer.order.fence(lanes, order);
    }
  }
}
