package dev.jptx.ir.launch;

import static dev.jptx.ir.launch.Formula.Operator.ADD;
import static dev.jptx.ir.launch.Formula.Operator.DIV;
import static dev.jptx.ir.launch.Formula.Operator.MAX;
import static dev.jptx.ir.launch.Formula.Operator.MIN;
import static dev.jptx.ir.launch.Formula.Operator.MUL;
import static dev.jptx.ir.launch.Formula.Operator.SUB;

import dev.jptx.ir.Range;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic on intervals of true integers. Null means that no useful bounds can be had. */
final class IntervalArithmetic {
  private final Formulas formulas;

  IntervalArithmetic(Formulas formulas) {
    this.formulas = formulas;
  }

  Interval of(Range range) {
    return Interval.between(formulas.of(range.min()), formulas.of(range.max()));
  }

  Interval below(Formula count) {
    return Interval.between(formulas.of(0), formulas.apply(ADD, count, -1));
  }

  /** The interval, if a launch can plausibly be asked to keep it within a range. */
  @Nullable Interval within(@Nullable Interval x, Range range) {
    if (x == null) {
      return null;
    }
    List<Requirement> both =
        List.of(
            new Requirement(formulas.of(range.min()), x.low()),
            new Requirement(x.high(), formulas.of(range.max())));
    return both.stream().allMatch(Requirement::isPlausible)
        ? x.needing(both.stream().filter(one -> !one.isAlwaysMet()).toList())
        : null;
  }

  @Nullable Interval atLeast(@Nullable Interval x, long least) {
    return within(x, new Range(least, Long.MAX_VALUE));
  }

  /**
   * Bounds are loose where both operands vary with one thing, and a launch would then miss them.
   */
  @Nullable Interval combine(Formula.Operator operator, Interval x, Interval y) {
    if (!Collections.disjoint(x.varies(), y.varies())) {
      return null;
    }
    if (operator == ADD
        || (operator == MUL
            && x.low().range().isNonNegative()
            && y.low().range().isNonNegative())) {
      return pairwise(operator, x, y);
    }
    if (operator == SUB) {
      return x.with(
          y, formulas.apply(SUB, x.low(), y.high()), formulas.apply(SUB, x.high(), y.low()));
    }
    if (y.isExact() && y.low().range().isNonNegative()) {
      return pairwise(operator, x, y);
    }
    Interval low = corners(operator, x.low(), y);
    Interval high = corners(operator, x.high(), y);
    Interval all = union(low, high);
    return x.with(y, all.low(), all.high());
  }

  private Interval corners(Formula.Operator operator, Formula x, Interval y) {
    return union(
        Interval.exactly(formulas.apply(operator, x, y.low())),
        Interval.exactly(formulas.apply(operator, x, y.high())));
  }

  /** For an operation that grows with both operands. */
  Interval pairwise(Formula.Operator operator, Interval x, Interval y) {
    return x.with(
        y,
        formulas.apply(operator, x.low(), y.low()),
        formulas.apply(operator, x.high(), y.high()));
  }

  Interval union(Interval x, Interval y) {
    return x.with(
        y, formulas.apply(MIN, x.low(), y.low()), formulas.apply(MAX, x.high(), y.high()));
  }

  @Nullable Interval quotient(@Nullable Interval dividend, @Nullable Interval divisor) {
    Interval x = atLeast(dividend, 0);
    Interval y = atLeast(divisor, 1);
    return x == null || y == null
        ? null
        : x.with(y, formulas.apply(DIV, x.low(), y.high()), formulas.apply(DIV, x.high(), y.low()));
  }

  @Nullable Interval remainder(@Nullable Interval dividend, @Nullable Interval divisor) {
    Interval x = atLeast(dividend, 0);
    Interval y = atLeast(divisor, 1);
    return x == null || y == null
        ? null
        : x.with(
                y, formulas.of(0), formulas.apply(MIN, x.high(), formulas.apply(ADD, y.high(), -1)))
            .looseIf(y.loose());
  }

  /** Given {@code x <= y}. */
  Interval atMost(Interval x, Interval y) {
    return x.with(y, x.low(), formulas.apply(MIN, x.high(), y.high()))
        .looseIf(x.loose() && y.loose());
  }

  /** Given {@code y <= x}. */
  Interval atLeast(Interval x, Interval y) {
    return x.with(y, formulas.apply(MAX, x.low(), y.low()), x.high()).looseIf(x.loose());
  }

  /**
   * Where {@code scale * x} is {@code y + plus}, for a positive scale. Rounding to an integer
   * either way keeps it a bound.
   */
  Interval solve(Interval y, long plus, Formula scale) {
    UnaryOperator<Formula> inverse =
        bound -> formulas.apply(DIV, formulas.apply(ADD, bound, plus), scale);
    return y.with(y, inverse.apply(y.low()), inverse.apply(y.high()));
  }

  /** Given {@code x != y}, which takes one off an end that is {@code y}. */
  Interval without(Interval x, Interval y) {
    return x.with(
        y,
        formulas.apply(ADD, x.low(), isEqual(x.low(), y.low())),
        formulas.apply(SUB, x.high(), isEqual(x.high(), y.low())));
  }

  private Formula isEqual(Formula a, Formula b) {
    return formulas.apply(SUB, formulas.of(1), formulas.apply(MIN, distance(a, b), 1));
  }

  Formula distance(Formula a, Formula b) {
    return formulas.apply(MAX, formulas.apply(SUB, a, b), formulas.apply(SUB, b, a));
  }
}
