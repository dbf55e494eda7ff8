package dev.jptx.ir.prover;

import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formula;
import java.util.ArrayList;
import java.util.List;

/** The facts that follow from the operation that defines a value. */
final class Definitions {
  private final Query query;
  private final Value value;
  private final Bound self;
  private final boolean lower;
  private final List<Fact> found = new ArrayList<>(0);

  private Definitions(Query query, Value value, boolean lower) {
    this.query = query;
    this.value = value;
    this.self = Bound.of(value);
    this.lower = lower;
  }

  /** Those that bound the value from below, or else from above. */
  static List<Fact> of(Query query, Value value, boolean lower) {
    if (!mayRelate(value)) {
      return List.of();
    }
    Definitions definitions = new Definitions(query, value, lower);
    definitions.collect();
    return definitions.found;
  }

  static boolean mayRelate(Value value) {
    return switch (value.op()) {
      case MIN, MAX, AND, REM, UREM, DIV, UDIV, SHR, USHR -> true;
      default -> Polynomial.isArithmetic(value);
    };
  }

  private void collect() {
    switch (value.op()) {
      case MIN, MAX -> {
        if (lower == value.is(Op.MAX)) {
          value.operands().forEach(operand -> add(query.exact(operand)));
        }
      }
      case AND -> mask();
      case REM, UREM -> remainder();
      case DIV, UDIV, SHR, USHR -> quotient();
      default -> {
        // It could have wrapped when a fact about it was learnt, but cannot here.
        if (Polynomial.isArithmetic(value) && query.facts.cannotWrap(value)) {
          add(Bound.of(Polynomial.of(value, Polynomial.EXACT, part -> part == value)));
        }
      }
    }
  }

  private void add(Bound bound) {
    found.add(Fact.nonNegative(lower ? self.minus(bound) : bound.minus(self)));
  }

  /** A mask that is not negative bounds the result. */
  private void mask() {
    Division division = Division.of(query, value);
    boolean isLaunchLimit = !lower && division == null && query.atLaunch;
    if (isLaunchLimit && value.operands().stream().anyMatch(Definitions::isFromData)) {
      return; // it may well be far below the other operand
    }
    if (division != null && !division.divisor().isConstant()) {
      addIfNatural(query.exact(division.divisor()).plus(-1));
    }
    for (Value operand : value.operands()) {
      if (query.facts.range(operand).isNonNegative()) {
        Bound mask = lower ? Bound.of(0) : query.exact(operand);
        if (found.isEmpty() || mask.proof().isUnconditional()) {
          add(mask);
        }
      }
    }
    for (int side = 1; side >= 0 && found.isEmpty() && query.atLaunch; side--) {
      addIfNatural(query.exact(value.operand(side)));
    }
    for (int side = 0; side < 2 && isLaunchLimit && !found.isEmpty(); side++) {
      maskFromArguments(value.operand(side), value.operand(1 - side));
    }
  }

  private void addIfNatural(Bound mask) {
    Proof natural = query.nonNegative(mask);
    if (natural != null) {
      add((lower ? Bound.of(0) : mask).given(natural));
    }
  }

  private static boolean isFromData(Value operand) {
    return Polynomial.of(operand).has(factor -> factor.is(Op.LOAD));
  }

  private void maskFromArguments(Value operand, Value masked) {
    if (operand.type() != Type.I32
        || !query.uniforms.isComputable(operand)
        || query.facts.range(operand).isNonNegative()) {
      return;
    }
    Bound mask = Unwrapping.congruent(query, operand);
    if (query.varies(mask.value())) {
      return;
    }
    if (mask.value().termsWithSign(1).size() == 0 && mask.value().constant() <= 0) {
      roundedDown(masked, mask);
    } else if (query.facts.range(value).isNonNegative()) {
      // A result that is not negative has no bits but the mask's, less its sign.
      add(mask.with(and(mask.value(), Bound.of(Integer.MAX_VALUE).value())));
    }
  }

  /** As {@code x & -n} and {@code x & ~(n - 1)} are for a power of two, which keeps their order. */
  private void roundedDown(Value masked, Bound mask) {
    Bound step = mask.negated();
    Bound extraBits = step.with(and(step.value(), step.value().plus(-1)));
    Proof isPower =
        Proof.both(
            query.within(step, new Range(1, Integer.MAX_VALUE)),
            query.nonNegative(extraBits.negated()));
    Bound greatest = isPower == null ? null : query.greatest(query.exact(masked));
    if (isPower != null && greatest != null && !greatest.loose()) {
      add(greatest.with(and(greatest.value(), mask.value())).given(isPower));
    }
  }

  private Polynomial and(Polynomial x, Polynomial y) {
    return query.uniforms.apply(Formula.Operator.AND, x, y);
  }

  private void remainder() {
    Bound divisor = query.exact(value.operand(1));
    Proof positive = query.nonNegative(divisor.plus(-1));
    if (positive == null) {
      return;
    }
    boolean needsSign = value.is(Op.REM) && !query.facts.range(value).isNonNegative();
    Bound dividend = query.exact(value.operand(0));
    Proof natural = query.nonNegative(dividend);
    if (!lower) {
      add(divisor.plus(-1).given(positive));
      if (natural != null && (needsSign || natural.isUnconditional())) {
        add(dividend.given(natural).given(positive));
      }
    } else if (!needsSign) {
      add(Bound.of(0).given(positive));
    } else {
      add(
          (natural != null ? Bound.of(0).given(natural) : divisor.negated().plus(1))
              .given(positive));
    }
  }

  private void quotient() {
    Bound dividend = query.exact(value.operand(0));
    Division division = Division.of(query, value);
    Bound divisor = division == null ? null : query.exact(division.divisor());
    Proof signs =
        Proof.both(
            query.nonNegative(dividend),
            divisor == null ? Proof.ALWAYS : query.nonNegative(divisor.plus(-1)));
    if (signs == null) {
      return;
    }
    if (division != null && divisor != null) {
      // A test may have shown that something remains.
      long least =
          query.atLaunch && !lower
              ? Math.max(0, query.facts.range(query.structure.piece(division, true)).min())
              : 0;
      Bound remainder =
          dividend.minus(divisor.with(divisor.value().times(self.value()))).given(signs);
      found.add(
          Fact.nonNegative(lower ? divisor.plus(-1).minus(remainder) : remainder.plus(-least)));
    }
    // Weaker, but of use where the divisor is unknown. At a launch it would be too loose above.
    if (lower ? divisor == null || query.varies(divisor.value()) : !query.atLaunch) {
      add((lower ? Bound.of(0) : dividend).given(signs));
    }
  }
}
