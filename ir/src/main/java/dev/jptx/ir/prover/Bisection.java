package dev.jptx.ir.prover;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A loop that goes on while {@code low < high} or {@code low <= high}, and moves either end only to
 * their middle, or one past it. Neither end can be bounded without the other, but together they
 * keep the middle between their first values.
 */
record Bisection(boolean strict, Value middle, Value from, Value to) {
  private static final int DEEPEST = 4;

  /** Tells the facts about the middle, if the loop has one. */
  static void learn(Query query, BasicBlock header) {
    Bisection bisection = at(header, query);
    if (bisection != null) {
      bisection.learn(query);
    }
  }

  private static @Nullable Bisection at(BasicBlock header, Query query) {
    Structure structure = query.structure;
    if (!(header.exit() instanceof Exit.Branch branch)
        || !branch.condition().is(Op.LT)
        || !header.parameters().containsAll(branch.condition().operands())) {
      return null;
    }
    BasicBlock latch = structure.flow.predecessors(header).get(1);
    boolean strict = structure.dominators.dominates(branch.ifTrue(), latch);
    Value low = branch.condition().operand(strict ? 0 : 1);
    Value high = branch.condition().operand(strict ? 1 : 0);
    // Its bounds hold only once the test has passed. A sum from before the test would carry them
    // out of the loop, as the bounds of its half.
    List<Value> body = branch.target(strict).body();
    Value middle =
        body.stream()
            .filter(value -> isMiddle(query, value, low, high))
            .filter(value -> value.is(Op.ADD) || body.contains(value.operand(0)))
            .findFirst()
            .orElse(null);
    if (middle == null) {
      return null;
    }
    List<Value> lows = structure.flow.incoming(header, low);
    List<Value> highs = structure.flow.incoming(header, high);
    for (int i = 1; i < lows.size(); i++) {
      if (!moves(structure, lows.get(i), low, middle, 1, DEEPEST)
          || !moves(structure, highs.get(i), high, middle, -1, DEEPEST)) {
        return null;
      }
    }
    return new Bisection(strict, middle, lows.get(0), highs.get(0));
  }

  /** Half the sum, or the low end and half the difference; rounded down. */
  private static boolean isMiddle(Query query, Value value, Value low, Value high) {
    Polynomial lowEnd = Polynomial.symbol(low.type(), low);
    Polynomial highEnd = Polynomial.symbol(high.type(), high);
    int side = value.is(Op.ADD) ? value.operands().indexOf(low) : -1;
    return side < 0
        ? isHalfOf(query, value, highEnd.plus(lowEnd))
        : isHalfOf(query, value.operand(1 - side), highEnd.minus(lowEnd));
  }

  private static boolean isHalfOf(Query query, Value value, Polynomial whole) {
    Division division = Division.of(query, value);
    return division != null
        && !Division.givesRemainder(value)
        && division.divisor().isConstant(2)
        && Polynomial.of(division.dividend()).equals(whole);
  }

  /** Whether the next value is the end itself, the middle, or one step past that. */
  private static boolean moves(
      Structure structure, Value next, Value end, Value middle, int step, int depth) {
    Polynomial sum = Polynomial.of(next, next.type(), part -> part != middle);
    Polynomial past = sum.minus(Polynomial.symbol(next.type(), middle));
    if (next == end || (past.isConstant() && (past.constant() == 0 || past.constant() == step))) {
      return true;
    }
    List<Value> sources = structure.alternatives(next);
    return depth > 0
        && !sources.isEmpty()
        && sources.stream().allMatch(one -> moves(structure, one, end, middle, step, depth - 1));
  }

  /** Nothing wraps if the ends start at 0 or above, and leave room for their sum or one step. */
  private void learn(Query query) {
    boolean addsEnds = !middle.is(Op.ADD) && !middle.is(Op.USHR);
    long most =
        Range.of(middle.type()).max() / (addsEnds || middle.type().width() > 32 ? 2 : 1) - 1;
    Bound least = query.exact(from);
    Bound greatest = query.exact(to);
    Proof fits =
        Proof.both(query.nonNegative(least), query.nonNegative(greatest.negated().plus(most)));
    if (fits != null) {
      Bound self = Bound.of(middle);
      query.facts.add(middle, Fact.nonNegative(self.minus(least).given(fits)));
      query.facts.add(
          middle, Fact.nonNegative(greatest.minus(self).plus(strict ? -1 : 0).given(fits)));
    }
  }
}
