package dev.jptx.ir.prover;

import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formula;
import org.jspecify.annotations.Nullable;

/** Reads values, which wrap, as polynomials over true integers. What may wrap stays one symbol. */
final class Unwrapping {
  /** Arithmetic with a larger factor is taken for hashing, which is meant to wrap. */
  private static final long LARGEST_STRIDE = 1 << 24;

  private Unwrapping() {}

  /** A polynomial that equals the value. */
  static Bound exact(Query query, Value value) {
    if (value.isConstant()) {
      return Bound.of(value.bits());
    }
    if (!isReadThrough(query, value) || (query.atLaunch && !query.takeStep())) {
      return Bound.of(value);
    }
    Bound exact;
    if (Polynomial.isArithmetic(value)) {
      exact = arithmetic(query, value);
    } else if (Facts.isConversion(value)) {
      exact = conversion(query, value);
    } else if (value.is(Op.SHL)) {
      exact = shiftedLeft(query, value);
    } else {
      exact = formula(query, value);
    }
    return exact != null ? exact : Bound.of(value);
  }

  /** A polynomial that equals the value wherever the polynomial fits the value's type. */
  static Bound congruent(Query query, Value value) {
    if (!query.atLaunch || !Polynomial.isArithmetic(value)) {
      return exact(query, value);
    }
    Polynomial wrapping =
        Polynomial.of(value, value.type(), part -> query.facts.about(part).isEmpty());
    return withExactSymbols(query, wrapping.unwrapped());
  }

  /** A value that facts mention was one symbol when they were learnt, and must stay so. */
  private static boolean isReadThrough(Query query, Value value) {
    return query.facts.about(value).isEmpty()
        && (Polynomial.isArithmetic(value)
            || Facts.isConversion(value)
            || (query.atLaunch
                && !Uniforms.isGiven(value)
                && query.uniforms.isComputable(value.is(Op.SHL) ? value.operand(1) : value)));
  }

  private static Bound arithmetic(Query query, Value value) {
    Facts facts = query.facts;
    Polynomial certain =
        Polynomial.of(
            value, Polynomial.EXACT, part -> facts.about(part).isEmpty() && facts.cannotWrap(part));
    if (query.atLaunch
        && certain.has(part -> Polynomial.isArithmetic(part) && facts.about(part).isEmpty())) {
      Bound whole = congruent(query, value);
      boolean indexes =
          whole.value().terms().stream()
              .allMatch(
                  term ->
                      -LARGEST_STRIDE <= term.coefficient()
                          && term.coefficient() <= LARGEST_STRIDE);
      Proof fits = indexes ? query.within(whole, Range.of(value.type())) : null;
      if (fits != null) {
        return whole.given(fits);
      }
    }
    return withExactSymbols(query, certain);
  }

  private static Bound withExactSymbols(Query query, Polynomial polynomial) {
    Bound result = Bound.of(polynomial);
    for (Value symbol : polynomial.values()) {
      if (!Polynomial.isArithmetic(symbol) && isReadThrough(query, symbol)) {
        Bound exact = exact(query, symbol);
        result = result.with(result.value().substitute(symbol, exact.value())).restingOn(exact);
      }
    }
    return result;
  }

  private static @Nullable Bound conversion(Query query, Value value) {
    if (query.facts.cannotWrap(value)) {
      return exact(query, value.operand(0));
    }
    if (!query.atLaunch) {
      return null;
    }
    Bound x = exact(query, value.operand(0));
    Proof unchanged =
        value.is(Op.ZEXT) ? query.nonNegative(x) : query.within(x, Range.of(Type.I32));
    return unchanged == null ? null : x.given(unchanged);
  }

  /** By a count that the launcher can compute, and of which Java uses the low bits. */
  private static @Nullable Bound shiftedLeft(Query query, Value value) {
    Bound count = exact(query, value.operand(1));
    if (value.operand(1).isConstant() || query.varies(count.value())) {
      return null;
    }
    Polynomial bits =
        query.uniforms.apply(
            Formula.Operator.AND, count.value(), Bound.of(value.type().width() - 1).value());
    Polynomial power = query.uniforms.apply(Formula.Operator.SHL, Bound.of(1).value(), bits);
    Bound x = exact(query, value.operand(0));
    Bound product = x.with(x.value().times(power)).restingOn(count);
    Proof fits = query.within(product, Range.of(value.type()));
    return fits == null ? null : product.given(fits);
  }

  /** For an operation on arguments that the launcher can repeat. */
  private static @Nullable Bound formula(Query query, Value value) {
    Division division = value.is(Op.AND) ? null : Division.of(query, value);
    Bound x = exact(query, value.operand(0));
    Bound y = exact(query, division == null ? value.operand(1) : division.divisor());
    if (query.varies(x.value()) || query.varies(y.value())) {
      return null;
    }
    if (division == null) {
      Formula.Operator operator =
          switch (value.op()) {
            case MIN -> Formula.Operator.MIN;
            case MAX -> Formula.Operator.MAX;
            case AND -> Formula.Operator.AND;
            default -> null;
          };
      return operator == null
          ? null
          : x.with(query.uniforms.apply(operator, x.value(), y.value())).restingOn(y);
    }
    boolean truncates = value.is(Op.DIV) || value.is(Op.REM);
    Proof signs =
        Proof.both(truncates ? x.proof() : query.nonNegative(x), query.nonNegative(y.plus(-1)));
    if (signs == null) {
      return null;
    }
    Polynomial quotient = query.uniforms.apply(Formula.Operator.DIV, x.value(), y.value());
    return Bound.of(
            Division.givesRemainder(value) ? x.value().minus(quotient.times(y.value())) : quotient)
        .given(signs);
  }
}
