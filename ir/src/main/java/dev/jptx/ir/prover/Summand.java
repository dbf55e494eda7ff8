package dev.jptx.ir.prover;

import dev.jptx.ir.Op;
import dev.jptx.ir.Symbol;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A goal as {@code factor * varying + rest}, where the factor is uniform, and nothing ties the
 * symbols of {@code varying} to those of the rest. So it loses nothing to bound the two apart.
 */
record Summand(Polynomial factor, Polynomial varying, Polynomial rest) {
  /** The smallest that holds the symbol; null if that is the goal itself, up to its sign. */
  static @Nullable Summand around(Query query, Polynomial goal, Value symbol) {
    List<Value> tied = new ArrayList<>(List.of(symbol));
    List<Value> others = goal.values();
    for (int i = 0; i < tied.size(); i++) {
      for (Value other : others) {
        if (query.varies(other)
            && !tied.contains(other)
            && areTied(query, goal, tied.get(i), other)) {
          tied.add(other);
        }
      }
    }
    Polynomial part = goal.filter(tied::contains, true);
    Polynomial rest = goal.filter(tied::contains, false);
    Polynomial factor = part.coefficientOf(symbol);
    Polynomial varying = Bound.of(symbol).value();
    if (tied.size() > 1 || query.varies(factor)) {
      factor = Bound.of(1).value();
      varying = part;
      for (Symbol candidate : part.terms().get(0).factors()) {
        if (!(candidate instanceof Value value && query.varies(value))
            && varying.without(candidate).size() == 0) {
          factor = factor.times(Bound.of(candidate).value());
          varying = varying.coefficientOf(candidate);
        }
      }
    }
    boolean whole = rest.size() == 0 && factor.isConstant() && Math.abs(factor.constant()) == 1;
    return whole ? null : new Summand(factor, varying, rest);
  }

  private static boolean areTied(Query query, Polynomial goal, Value a, Value b) {
    return goal.coefficientOf(a).has(b::equals)
        || shareASource(query, a, b)
        || !Collections.disjoint(relatives(query, a), relatives(query, b));
  }

  /** The symbol, and those that it shares a fact with. */
  private static List<Value> relatives(Query query, Value symbol) {
    List<Value> relatives = new ArrayList<>(List.of(symbol));
    for (Fact fact : query.facts.about(symbol)) {
      if (!query.used.contains(fact)) {
        fact.value().values().stream().filter(query::varies).forEach(relatives::add);
      }
    }
    return relatives;
  }

  /** Two pieces of one id do not count, nor two ids along an axis: they vary freely. */
  static boolean shareASource(Query query, Value a, Value b) {
    Structure structure = query.structure;
    if (a == b
        || !query.varies(b)
        || (Division.of(query, a) != null && Division.of(query, b) != null)) {
      return false;
    }
    return (a.is(Op.SPECIAL) && b.is(Op.SPECIAL))
        ? structure.sources(a).contains(b)
        : !Collections.disjoint(structure.sources(a), structure.sources(b));
  }
}
