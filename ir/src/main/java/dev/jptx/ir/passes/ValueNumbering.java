package dev.jptx.ir.passes;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Block;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Dominators;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Replaces a pure instruction by an equal one that dominates it. */
final class ValueNumbering {
  private record Expression(Op op, Aux aux, List<Value> operands) {
    static Expression of(Value value) {
      boolean swap = value.op().isCommutative() && value.operand(0).id() > value.operand(1).id();
      List<Value> operands =
          swap ? List.of(value.operand(1), value.operand(0)) : List.copyOf(value.operands());
      return new Expression(value.op(), value.aux(), operands);
    }
  }

  private record Definition(Value value, Block block) {}

  private final Dominators dominators;

  /** In preorder, a definition that does not dominate one block dominates no later one. */
  private final Map<Expression, Definition> latest = new HashMap<>();

  private ValueNumbering(Kernel kernel) {
    dominators = new Dominators(new ControlFlow(kernel));
  }

  static void run(Kernel kernel) {
    ValueNumbering numbering = new ValueNumbering(kernel);
    for (Block block : numbering.dominators.preorder()) {
      block.body().removeIf(value -> value.op().isPure() && numbering.replace(value, block));
    }
  }

  private boolean replace(Value value, Block block) {
    Expression expression = Expression.of(value);
    Definition earlier = latest.get(expression);
    if (earlier != null && dominators.dominates(earlier.block, block)) {
      value.replaceWith(earlier.value);
      return true;
    }
    latest.put(expression, new Definition(value, block));
    return false;
  }
}
