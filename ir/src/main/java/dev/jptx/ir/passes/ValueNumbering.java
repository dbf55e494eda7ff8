package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Dominators;
import dev.jptx.ir.analysis.Loops;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Replaces a pure instruction by an equal one that dominates it. */
public final class ValueNumbering {
  /** An instruction as a key. Its operands were numbered before it, so they no longer change. */
  private record Expression(Value value) {
    private Value operand(int index) {
      boolean swap = value.op().isCommutative() && value.operand(0).id() > value.operand(1).id();
      return value.operand(swap ? 1 - index : index);
    }

    @Override
    public boolean equals(Object object) {
      if (!(object instanceof Expression other)
          || value.op() != other.value.op()
          || value.operandCount() != other.value.operandCount()) {
        return false;
      }
      for (int i = 0; i < value.operandCount(); i++) {
        if (operand(i) != other.operand(i)) {
          return false;
        }
      }
      return value.aux().equals(other.value.aux());
    }

    @Override
    public int hashCode() {
      int hash = value.op().hashCode() + value.aux().hashCode();
      for (int i = 0; i < value.operandCount(); i++) {
        hash = 8191 * hash + operand(i).id();
      }
      return hash;
    }
  }

  private record Definition(Value value, BasicBlock block) {}

  private final Dominators dominators;

  /** In preorder, a definition that does not dominate one block dominates no later one. */
  private final Map<Expression, Definition> latest = new HashMap<>();

  private final @Nullable Loops loops;

  private ValueNumbering(IrKernel kernel, boolean acrossArms) {
    dominators = ControlFlow.of(kernel).dominators();
    loops = acrossArms ? new Loops(dominators.flow()) : null;
  }

  public static void run(IrKernel kernel) {
    new ValueNumbering(kernel, false).numberAll();
  }

  /** The pass {@link CommonIndexHoisting}. */
  static void acrossArms(IrKernel kernel) {
    new ValueNumbering(kernel, true).numberAll();
  }

  private void numberAll() {
    for (BasicBlock block : dominators.preorder()) {
      block.body().removeIf(value -> value.op().isPure() && replace(value, block));
    }
  }

  /** Equal instructions have the same operands, so those are known wherever both are dominated. */
  private Definition liftAbove(Definition earlier, BasicBlock block) {
    Value value = earlier.value;
    BasicBlock above = dominators.parent(earlier.block);
    boolean isIndexing =
        value.op().isCheap()
            && (value.type().isInteger() || value.type().isAddress())
            && value.operandCount() > 0;
    if (loops == null
        || !isIndexing
        || !dominators.dominates(above, block)
        || loops.around(above) != loops.around(block)) {
      return earlier;
    }
    earlier.block.body().remove(value);
    above.body().add(value);
    return new Definition(value, above);
  }

  private boolean replace(Value value, BasicBlock block) {
    Expression expression = new Expression(value);
    Definition earlier = latest.get(expression);
    if (earlier != null && !dominators.dominates(earlier.block, block)) {
      earlier = liftAbove(earlier, block);
      latest.put(expression, earlier);
    }
    if (earlier != null && dominators.dominates(earlier.block, block)) {
      value.replaceWith(earlier.value);
      return true;
    }
    latest.put(expression, new Definition(value, block));
    return false;
  }
}
