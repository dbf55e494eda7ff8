package dev.jptx.ir.analysis;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the mark of a loop that was made a kernel as it stood: threads that cannot tell themselves
 * apart, and so all read and write the same element.
 */
public final class RepeatedUpdate {
  /** Values that are computed alike get one number. */
  private final Map<Value, Integer> numbers = new HashMap<>();

  private final Map<Object, Integer> byExpression = new HashMap<>();

  private RepeatedUpdate() {}

  /** The place of such a store. */
  public static Optional<Site> in(IrKernel kernel) {
    Usage usage = Usage.of(kernel);
    if (usage.communicates() || !usage.inlinePtx().isEmpty() || usage.has(RepeatedUpdate::isId)) {
      return Optional.empty();
    }
    RepeatedUpdate analysis = new RepeatedUpdate();
    Set<Integer> loaded = new HashSet<>();
    for (BasicBlock block : ControlFlow.of(kernel).blocks()) {
      for (Value value : block.body()) {
        analysis.define(value);
        if (value.is(Op.LOAD)) {
          loaded.add(analysis.number(value.operand(0)));
        } else if (value.is(Op.STORE)
            && value.operand(0).type() == Type.GLOBAL
            && loaded.contains(analysis.number(value.operand(0)))) {
          return Optional.of(value.site());
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isId(Value value) {
    return value.aux() instanceof Special special && !special.kind().isExtent();
  }

  private void define(Value value) {
    List<Object> expression = new ArrayList<>(Arrays.asList(value.op(), value.aux()));
    value.operands().forEach(operand -> expression.add(number(operand)));
    numbers.put(value, numberOf(expression));
  }

  private int number(Value value) {
    Integer known = numbers.get(value);
    return known != null ? known : numberOf(value.isConstant() ? value.bits() : value);
  }

  private int numberOf(Object expression) {
    return byExpression.computeIfAbsent(expression, any -> byExpression.size());
  }
}
