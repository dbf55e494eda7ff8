package dev.jptx.ir.prover;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import java.util.List;
import java.util.stream.IntStream;

/** Learns ranges and facts from the outcome of a test. */
final class Guards {
  private static final int DEEPEST = 8;

  private final Query query;
  private final Facts facts;
  private final boolean inCase;

  private Guards(Query query, boolean inCase) {
    this.inCase = inCase;
    this.query = query;
    this.facts = query.facts;
  }

  static void assume(Query query, Structure.Test test) {
    new Guards(query, false).assume(test.condition(), test.holds(), DEEPEST);
  }

  /** For a test that picks one of a value's {@link Cases}. */
  static void assumeCase(Query query, Structure.Test test) {
    new Guards(query, true).assume(test.condition(), test.holds(), DEEPEST);
  }

  private void assume(Value condition, boolean holds, int depth) {
    facts.narrow(condition, holds ? Range.TRUE : Range.FALSE);
    if (depth > 0 && query.atLaunch && followOnlyWay(condition, holds, depth)) {
      return;
    }
    switch (depth == 0 ? Op.CONSTANT : condition.op()) {
      case NOT -> assume(condition.operand(0), !holds, depth - 1);
      case AND, OR -> {
        if (holds == condition.is(Op.AND)) {
          assume(condition.operand(0), holds, depth - 1);
          assume(condition.operand(1), holds, depth - 1);
        } else {
          markUnread(condition);
        }
      }
      case LT, ULT -> {
        Value larger = condition.operand(holds ? 1 : 0);
        Value smaller = condition.operand(holds ? 0 : 1);
        if (condition.is(Op.ULT)) {
          // As unsigned, a negative number is above every one that is not.
          if (!facts.range(larger).isNonNegative()
              && query.aboutEveryLaunch().nonNegative(query.aboutEveryLaunch().exact(larger))
                  == null) {
            markUnread(condition);
            return;
          }
          atMost(query.structure.kernel.constant(smaller.type(), 0), smaller, 0);
        }
        atMost(smaller, larger, holds ? 1 : 0);
      }
      case EQ -> {
        if (holds) {
          atMost(condition.operand(0), condition.operand(1), 0);
          atMost(condition.operand(1), condition.operand(0), 0);
        } else {
          unequal(condition.operand(0), condition.operand(1));
        }
      }
      default -> markUnread(condition);
    }
  }

  /**
   * A method that returns a boolean leaves a join of constants and tests. If only one way into it
   * can give this outcome, all the tests on that way have held. False if the condition is no such.
   */
  private boolean followOnlyWay(Value condition, boolean holds, int depth) {
    boolean compares = condition.isWithConstant(Op.EQ);
    Value flag = compares ? condition.operand(0) : condition;
    BasicBlock join = query.structure.joinOf(flag);
    if (join == null) {
      return false;
    }
    Value wanted = compares ? condition.operand(1) : query.structure.kernel.constant(Type.BOOL, 1);
    List<Value> incoming = query.structure.flow.incoming(join, flag);
    int[] ways =
        IntStream.range(0, incoming.size())
            .filter(
                way -> !incoming.get(way).isConstant() || (incoming.get(way) == wanted) == holds)
            .toArray();
    if (ways.length != 1) {
      return false;
    }
    for (Structure.Test test : query.structure.testsInto(join, ways[0])) {
      assume(test.condition(), test.holds(), depth - 1);
    }
    Value passed = incoming.get(ways[0]);
    Value rest = compares ? query.structure.equality(passed, wanted) : passed;
    if (!rest.isConstant()) {
      assume(rest, holds, depth - 1);
    }
    return true;
  }

  /** Learns {@code a + gap <= b}, where the gap is 0 or 1. */
  private void atMost(Value a, Value b, int gap) {
    Range below = facts.range(a);
    Range above = facts.range(b);
    if (above.max() > Long.MIN_VALUE && below.min() < Long.MAX_VALUE) {
      facts.narrow(a, new Range(Long.MIN_VALUE, above.max() - gap));
      facts.narrow(b, new Range(below.min() + gap, Long.MAX_VALUE));
    }
    add(Fact.nonNegative(query.exact(b).minus(query.exact(a)).plus(-gap)));
  }

  private void unequal(Value a, Value b) {
    Bound difference = query.exact(b).minus(query.exact(a));
    if (alwaysHolds(difference)) {
      atMost(a, b, 1);
    } else if (alwaysHolds(difference.negated())) {
      atMost(b, a, 1);
    } else {
      if (b.isConstant(0)) {
        facts.markNonZero(a);
      }
      if (query.atLaunch) {
        add(Fact.of(Fact.Kind.NON_ZERO, difference));
      }
    }
  }

  private boolean alwaysHolds(Bound nonNegative) {
    return nonNegative.proof().isUnconditional()
        && query.aboutEveryLaunch().nonNegative(nonNegative) != null;
  }

  private void add(Fact fact) {
    Polynomial value = fact.value();
    if (!query.atLaunch && isOnlyARange(value)) {
      return;
    }
    if (query.atLaunch
        && !query.varies(value)
        && !value.isConstant()
        && fact.proof().isUnconditional()) {
      facts.addAboutLaunch(fact);
    }
    for (Value symbol : value.values()) {
      facts.add(symbol, fact);
      // A choice is bounded case by case, and that keeps what is tested of it.
      if (query.atLaunch
          && query.varies(symbol)
          && !decompose(symbol)
          && !(inCase && Cases.isChoice(query, symbol))) {
        markUnread(symbol);
        markTestedBits(symbol);
      }
    }
  }

  private void markTestedBits(Value tested) {
    for (int side = 0; side < 2 && tested.is(Op.AND); side++) {
      Value id = tested.operand(1 - side);
      if (id.operands().isEmpty()
          && query.varies(id)
          && query.uniforms.isComputable(tested.operand(side))) {
        Fact bits = Fact.of(Fact.Kind.TESTED_BITS, query.exact(tested.operand(side)));
        facts.add(id, bits);
      }
    }
  }

  private static boolean isOnlyARange(Polynomial value) {
    List<Polynomial.Term> terms = value.terms();
    return terms.size() == 1
        && terms.get(0).factors().size() == 1
        && Math.abs(terms.get(0).coefficient()) == 1;
  }

  /** A test of a row or column restricts the id that it is a piece of. False for other values. */
  private boolean decompose(Value piece) {
    Structure structure = query.structure;
    Division division = Division.of(query, piece);
    if (division == null || !facts.range(division.dividend()).isNonNegative()) {
      return false;
    }
    Bound dividend = query.exact(division.dividend());
    Bound divisor = query.exact(division.divisor());
    Proof positive = query.varies(divisor.value()) ? null : query.nonNegative(divisor.plus(-1));
    if (positive == null || !dividend.proof().isUnconditional()) {
      return false;
    }
    Polynomial quotient = Bound.of(structure.piece(division, false)).value();
    Bound zero =
        dividend
            .minus(Bound.of(quotient.times(divisor.value())))
            .minus(Bound.of(structure.piece(division, true)))
            .given(positive);
    for (Value symbol : dividend.value().values()) {
      if (query.varies(symbol)) {
        facts.add(symbol, Fact.of(Fact.Kind.DECOMPOSITION, zero));
        facts.add(symbol, Fact.of(Fact.Kind.DECOMPOSITION, zero.negated()));
      }
    }
    return true;
  }

  /** Notes, at the ids and counters behind a tested value, that their own bounds may be loose. */
  private void markUnread(Value tested) {
    if (query.atLaunch && !isGlobalId(tested)) {
      for (Value source : query.structure.sources(tested)) {
        if (source != tested && source.operands().isEmpty()) {
          facts.add(source, Fact.UNREAD);
        }
      }
    }
  }

  private static boolean isGlobalId(Value value) {
    return value.aux() instanceof Special special && special.kind().isGlobalId();
  }
}
