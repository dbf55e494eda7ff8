package dev.jptx.ir.analysis;

import dev.jptx.ir.Inline;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.List;

/** What an instruction does to memory. */
public final class MemoryAccess {
  private MemoryAccess() {}

  /** The addresses that it may read through. */
  public static List<Value> read(Value instruction) {
    if (instruction.aux() instanceof Inline inline) {
      List<Value> addresses = addresses(instruction);
      return inline.access() == Inline.Access.WRITES
          ? addresses.subList(Math.min(1, addresses.size()), addresses.size())
          : addresses;
    }
    return instruction.is(Op.LOAD) || instruction.is(Op.LOAD_VECTOR)
        ? instruction.operands()
        : List.of();
  }

  /** The addresses that it may write through. */
  public static List<Value> written(Value instruction) {
    if (instruction.aux() instanceof Inline inline) {
      return switch (inline.access()) {
        case NONE, READS -> List.of();
        case WRITES -> addresses(instruction).stream().limit(1).toList();
        case ANY -> addresses(instruction);
      };
    }
    return instruction.is(Op.STORE) || instruction.is(Op.STORE_VECTOR)
        ? List.of(instruction.operand(0))
        : List.of();
  }

  /** Whether other threads' writes, or its own thread's earlier copies, may show after it. */
  public static boolean synchronizes(Value instruction) {
    return instruction.aux() instanceof Inline inline
        ? inline.access() == Inline.Access.ANY
        : instruction.is(Op.BARRIER) || instruction.is(Op.BARRIER_COUNT);
  }

  private static List<Value> addresses(Value instruction) {
    return instruction.operands().stream().filter(operand -> operand.type().isAddress()).toList();
  }
}
