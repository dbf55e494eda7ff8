package dev.jptx.ir.loops;

import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.analysis.TripTest;
import dev.jptx.ir.analysis.WhileLoop;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A loop that adds a step to its counter until that passes a bound. Step and bound are the same in
 * every trip, so code in front of the loop can tell how many trips are sure to come.
 */
record CountingLoop(Loops loops, WhileLoop loop, Value counter, Polynomial step, Polynomial bound) {
  /** A step of up to so many bits below its type's width can be multiplied by a run's length. */
  private static final int STEP_HEADROOM = 7;

  /** Null if the loop does not count. */
  static @Nullable CountingLoop of(WhileLoop loop, Loops loops) {
    TripTest test = TripTest.at(loops, loop.loop(), loop.header());
    return test == null || test.offset() != 0 || !test.relation().limitsAbove()
        ? null
        : new CountingLoop(
            loops, loop, test.counter().variable(), test.counter().step(), test.bound());
  }

  /** The counter's place among the header's parameters. */
  int counterIndex() {
    return loop.header().parameters().indexOf(counter);
  }

  boolean isNested() {
    return loops.around(loop.loop().preheader()) != null;
  }

  /** A check of the counter itself against a length costs nothing: it only lowers the limit. */
  boolean isCounterCheck(Value value) {
    return value.is(Op.CHECK)
        && value.operand(0).is(Op.ULT)
        && value.operand(0).operand(0) == counter
        && !loop.defines(loops, value.operand(0).operand(1));
  }

  List<Value> counterChecks() {
    return loop.instructions().stream().filter(this::isCounterCheck).toList();
  }

  /**
   * For a body that branches: the code before the first branch that follows from the counter alone,
   * so that it can run for several trips in advance. Empty unless it holds all the checks that are
   * not of the counter, and there is one.
   */
  List<Value> checksAhead(Aliasing aliasing) {
    List<Value> all = loop.instructions();
    List<Value> checks =
        all.stream().filter(value -> value.is(Op.CHECK) && !isCounterCheck(value)).toList();
    if (checks.isEmpty()
        || !loop.body().stream().allMatch(block -> loops.contains(loop.loop(), block))) {
      return List.of();
    }
    List<Value> effects =
        all.stream().filter(value -> !value.op().isRemovableWhenUnused()).toList();
    Set<Value> ahead = new LinkedHashSet<>();
    for (Value value :
        all.subList(0, loop.header().body().size() + loop.body().get(0).body().size())) {
      boolean movable =
          value.is(Op.LOAD)
              ? effects.stream().noneMatch(effect -> aliasing.mayOverwrite(effect, value))
              : value.op().isPure() || value.is(Op.CHECK);
      if (movable
          && value.operands().stream()
              .allMatch(
                  operand ->
                      operand == counter
                          || ahead.contains(operand)
                          || !loops.defines(loop.loop(), operand))) {
        ahead.add(value);
      }
    }
    return ahead.containsAll(checks) ? List.copyOf(ahead) : List.of();
  }

  /** While the counter is below this, so many more trips are sure to come, with no wrap-around. */
  Value limit(Builder out, int trips) {
    Type type = counter.type();
    Value stride = step.emit(out);
    Value span = out.emit(Op.MUL, stride, trips - 1L);
    Value least = out.constant(type, Range.of(type).min());
    // A test with <= allows one more. For a single trip, that could pass the largest value.
    long spare = loop.staysIf() || trips == 1 ? 0 : 1;
    Value limit = lessSpan(out, bound.emit(out), out.emit(Op.ADD, span, -spare), least);
    for (Value check : counterChecks()) {
      limit = out.emit(Op.MIN, limit, lessSpan(out, check.operand(0).operand(1), span, least));
    }
    Value usable =
        out.emit(Op.ULT, out.emit(Op.ADD, stride, -1), 1L << (type.width() - STEP_HEADROOM));
    limit = out.emit(Op.SELECT, usable, limit, least);
    return counterChecks().isEmpty() ? limit : out.emit(Op.MAX, limit, 0);
  }

  /** A counter that is checked must not be negative either. */
  Value isBelow(Builder out, Value count, Value limit) {
    return out.emit(counterChecks().isEmpty() ? Op.LT : Op.ULT, count, limit);
  }

  private static Value lessSpan(Builder out, Value end, Value span, Value least) {
    return out.emit(Op.SUB, out.emit(Op.MAX, end, out.emit(Op.ADD, least, span)), span);
  }
}
