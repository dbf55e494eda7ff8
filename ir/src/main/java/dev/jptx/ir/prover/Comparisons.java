package dev.jptx.ir.prover;

import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import org.jspecify.annotations.Nullable;

/** Reduces a condition to the signs of polynomials. */
final class Comparisons {
  private Comparisons() {}

  /** Null if it is unknown. The depth limits how many levels of logic are opened. */
  static @Nullable Proof prove(Query query, Value condition, boolean outcome, int depth) {
    Range known = query.facts.range(condition);
    if (known.isExact()) {
      return known.equals(Range.TRUE) == outcome ? Proof.ALWAYS : null;
    }
    return switch (condition.op()) {
      case NOT -> depth == 0 ? null : prove(query, condition.operand(0), !outcome, depth - 1);
      case AND, OR -> {
        if (depth == 0) {
          yield null;
        }
        Proof second = prove(query, condition.operand(1), outcome, depth - 1);
        if (outcome == condition.is(Op.AND)) {
          yield second == null
              ? null
              : Proof.both(prove(query, condition.operand(0), outcome, depth - 1), second);
        }
        yield second != null ? second : prove(query, condition.operand(0), outcome, depth - 1);
      }
      case LT, ULT -> {
        Value smaller = condition.operand(outcome ? 0 : 1);
        Value larger = condition.operand(outcome ? 1 : 0);
        int gap = outcome ? 1 : 0;
        yield condition.is(Op.LT)
            ? atMost(query, smaller, larger, gap)
            : indexes(query, smaller, larger, gap);
      }
      case EQ ->
          outcome
              ? equal(query, condition.operand(0), condition.operand(1))
              : unequal(query, condition.operand(0), condition.operand(1));
      default -> null;
    };
  }

  /** {@code a + gap <= b} */
  static @Nullable Proof atMost(Query query, Value a, Value b, int gap) {
    Range below = query.facts.range(a);
    Range above = query.facts.range(b);
    if (gap == 0 ? below.max() <= above.min() : below.max() < above.min()) {
      return Proof.ALWAYS;
    }
    return below.min() > above.max()
        ? null
        : query.nonNegative(query.exact(b).minus(query.exact(a)).plus(-gap), false);
  }

  /**
   * The same without sign. An index between 0 and a length has not wrapped in the end, whatever its
   * parts did.
   */
  private static @Nullable Proof indexes(Query query, Value index, Value length, int gap) {
    if (!query.atLaunch) {
      boolean natural =
          query.facts.range(index).isNonNegative() || query.nonNegative(query.exact(index)) != null;
      return natural ? atMost(query, index, length, gap) : null;
    }
    Bound x = Unwrapping.congruent(query, index);
    Proof natural = addsTestedBits(query, x.value()) ? null : query.nonNegative(x, false);
    return natural == null
        ? null
        : Proof.both(natural, query.nonNegative(query.exact(length).minus(x).plus(-gap), false));
  }

  /**
   * Under {@code (i & bit) == 0}, the sum {@code i + bit} stays below what the bound of i gives.
   */
  private static boolean addsTestedBits(Query query, Polynomial index) {
    for (Value symbol : index.values()) {
      for (Fact fact : query.facts.about(symbol)) {
        if (fact.kind() == Fact.Kind.TESTED_BITS) {
          Polynomial added = fact.value().times(index.coefficientOf(symbol));
          if (added.isConstant()
              ? 0 < added.constant() && added.constant() <= index.constant()
              : index.terms().containsAll(added.terms())) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static @Nullable Proof equal(Query query, Value a, Value b) {
    Proof atMost = atMost(query, a, b, 0);
    return atMost == null ? null : Proof.both(atMost, atMost(query, b, a, 0));
  }

  static @Nullable Proof unequal(Query query, Value a, Value b) {
    if (b.isConstant(0) && query.facts.isNonZero(a)) {
      return Proof.ALWAYS;
    }
    if (query.atLaunch) {
      Bound difference = query.exact(a).minus(query.exact(b));
      if (!query.varies(difference.value())) {
        return query.nonNegative(difference.with(query.uniforms.abs(difference.value()).plus(-1)));
      }
    }
    Proof above = atMost(query, b, a, 1);
    return above != null ? above : atMost(query, a, b, 1);
  }
}
