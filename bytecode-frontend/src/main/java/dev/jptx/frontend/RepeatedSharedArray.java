package dev.jptx.frontend;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A shared array that a loop makes on each trip. Those of all trips get the same memory, which
 * nothing can tell if each is dead, in all threads, before the next is made.
 */
final class RepeatedSharedArray {
  private final ControlFlow flow;
  private final BasicBlock home;
  private final Value array;

  /** All that may point into it. */
  private final Set<Value> addresses = new HashSet<>();

  RepeatedSharedArray(ControlFlow flow, BasicBlock home, Value array) {
    this.flow = flow;
    this.home = home;
    this.array = array;
    addresses.add(array);
    for (int known = 0; known < addresses.size(); ) {
      known = addresses.size();
      flow.blocks().forEach(this::followAddresses);
    }
  }

  private void followAddresses(BasicBlock block) {
    for (Value value : block.body()) {
      if (value.type().isAddress() && uses(value)) {
        addresses.add(value);
      }
    }
    if (block.exit() instanceof Exit.Jump jump) {
      for (int i = 0; i < jump.arguments().size(); i++) {
        if (addresses.contains(jump.argument(i))) {
          addresses.add(jump.target().parameters().get(i));
        }
      }
    }
  }

  private boolean uses(Value instruction) {
    return instruction.operands().stream().anyMatch(addresses::contains);
  }

  /** Whether it may come round a back edge, or be hidden in the frame of a recursive call. */
  boolean outlivesItsTrip() {
    return flow.blocks().subList(0, flow.position(home) + 1).stream()
            .flatMap(block -> block.parameters().stream())
            .anyMatch(addresses::contains)
        || flow.hasInstruction(value -> value.is(Op.STORE) && addresses.contains(value.operand(1)));
  }

  /** Declares it once, where no unrolling copies it, and makes threads finish with the last one. */
  void reuseMemory(IrKernel kernel) {
    int place = home.body().indexOf(array);
    if (mayStillBeInUse(home.body().subList(0, place))) {
      home.body().set(place, kernel.newInstruction(Op.BARRIER, Aux.NONE, List.of(), array.site()));
    } else {
      home.body().remove(place);
    }
    kernel.entry().body().add(0, array);
  }

  /** Whether an access can lead to the end of this code with no barrier between. */
  private boolean mayStillBeInUse(List<Value> before) {
    Set<BasicBlock> seen = new HashSet<>();
    Deque<BasicBlock> pending = new ArrayDeque<>();
    BasicBlock block = home;
    for (List<Value> code = before; ; code = block.body()) {
      Value last =
          code.stream()
              .filter(value -> value.is(Op.BARRIER) || (!value.op().isPure() && uses(value)))
              .reduce((earlier, later) -> later)
              .orElse(null);
      if (last == null) {
        flow.predecessors(block).stream().filter(seen::add).forEach(pending::add);
      } else if (!last.is(Op.BARRIER)) {
        return true;
      }
      if (pending.isEmpty()) {
        return false;
      }
      block = pending.pop();
    }
  }
}
