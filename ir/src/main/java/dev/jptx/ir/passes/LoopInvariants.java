package dev.jptx.ir.passes;

import dev.jptx.ir.Block;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Loops.Loop;
import org.jspecify.annotations.Nullable;

/** Moves each pure instruction out of every loop in which its operands stay the same. */
final class LoopInvariants {
  private final Loops loops;
  private final @Nullable Block[] homes;

  private LoopInvariants(Kernel kernel, ControlFlow flow) {
    loops = new Loops(flow);
    homes = new Block[kernel.valueCount()];
  }

  static void run(Kernel kernel) {
    ControlFlow flow = new ControlFlow(kernel);
    LoopInvariants pass = new LoopInvariants(kernel, flow);
    for (Block block : flow.blocks()) {
      block.parameters().forEach(parameter -> pass.homes[parameter.id()] = block);
      block.body().removeIf(value -> pass.hoist(value, block));
    }
  }

  private boolean hoist(Value value, Block block) {
    Block home = block;
    Loop loop = value.op().isPure() ? loops.around(home) : null;
    while (loop != null && isInvariant(value, loop)) {
      home = loop.preheader();
      loop = loops.around(home);
    }
    homes[value.id()] = home;
    if (home != block) {
      home.body().add(value);
    }
    return home != block;
  }

  private boolean isInvariant(Value value, Loop loop) {
    for (Value operand : value.operands()) {
      Block home = homes[operand.id()];
      if (home != null && loops.contains(loop, home)) {
        return false;
      }
    }
    return true;
  }
}
