package dev.jptx.ir.analysis;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An induction variable: a parameter of a loop's header that starts at one value, and to which each
 * trip adds the same step.
 *
 * @param step in terms of values from outside the loop
 */
public record Induction(Value variable, Value start, Polynomial step) {
  /** Null if the value is none, or the loop has several latches. */
  public static @Nullable Induction of(Loops loops, Loops.Loop loop, Value variable) {
    return of(loops, loop, variable, Map.of());
  }

  /** The map gives the values that the counters of inner loops have once those have ended. */
  public static @Nullable Induction of(
      Loops loops, Loops.Loop loop, Value variable, Map<Value, Value> ends) {
    BasicBlock header = loop.header();
    if (!header.parameters().contains(variable)
        || loops.flow().predecessors(header).size() != 2
        || !variable.type().isInteger()) {
      return null;
    }
    List<Value> passed = loops.flow().incoming(header, variable);
    Polynomial next = inTermsOfInvariants(loops, loop, passed.get(1));
    for (Value inner : next.values()) {
      Value end = inner == variable ? null : ends.get(inner);
      next = end == null ? next : next.substitute(inner, Polynomial.symbol(next.type(), end));
    }
    Polynomial step = next.minus(Polynomial.symbol(variable.type(), variable));
    return step.has(value -> loops.defines(loop, value))
        ? null
        : new Induction(variable, passed.get(0), step);
  }

  /** The value with the loop's own arithmetic multiplied out. */
  public static Polynomial inTermsOfInvariants(Loops loops, Loops.Loop loop, Value value) {
    return Polynomial.of(value, value.type(), part -> loops.defines(loop, part));
  }

  /** The step if it is a constant, else 0. */
  public long constantStep() {
    return step.isConstant() ? step.constant() : 0;
  }
}
