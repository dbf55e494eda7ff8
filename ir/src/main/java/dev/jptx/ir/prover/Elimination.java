package dev.jptx.ir.prover;

import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formula;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds a polynomial from below by eliminating its varying symbols, the latest first. Each is
 * replaced by a bound on the side that the sign of its coefficient asks for. This is the range test
 * of Blume and Eigenmann, "Symbolic Range Propagation".
 */
final class Elimination {
  /** A wider range comes from a type, and says nothing of what a launch's data hold. */
  private static final Range BYTES = new Range(-255, 255);

  /** Each guard's proof may rest on those before it, so a long chain of them has to be cut. */
  static final int MOST_PRECONDITIONS = 12;

  /** So deep a network has more cases than a question about every launch has steps. */
  private static final int NETWORK_DEPTH = 3;

  private record Sign(boolean positive, Proof proof) {}

  private final Query query;
  private final Facts facts;
  private final Uniforms uniforms;
  private final Polynomial goal;
  private final boolean signOnly;
  private final Value x;

  /** The goal is {@code slope * x + rest}. */
  private final Polynomial slope;

  private final Polynomial rest;
  private @Nullable Bound best;

  private Elimination(Query query, Polynomial goal, boolean signOnly, Value x) {
    this.query = query;
    this.facts = query.facts;
    this.uniforms = query.uniforms;
    this.goal = goal;
    this.signOnly = signOnly;
    this.x = x;
    this.slope = goal.coefficientOf(x);
    this.rest = goal.without(x);
  }

  /** Null if there is none. With {@code signOnly}, 0 is as good as anything above it. */
  static @Nullable Bound least(Query query, Polynomial goal, boolean signOnly) {
    if (signOnly) {
      Range range = query.facts.range(goal);
      if (range.min() >= 0 || range.max() < 0) {
        return range.min() >= 0 ? Bound.of(0) : null;
      }
    }
    Value latest = null;
    for (Value value : goal.values()) {
      if (query.varies(value)
          && (latest == null || query.structure.rank(value) > query.structure.rank(latest))) {
        latest = value;
      }
    }
    if (!query.atLaunch && signOnly && !goal.has(value -> hasRelations(query, value))) {
      return null; // the ranges have said all that there is
    }
    if (latest == null) {
      return query.atLaunch || goal.isConstant() ? Bound.of(goal) : null;
    }
    int facts = query.facts.mark();
    int used = query.used.size();
    try {
      return query.takeStep() ? new Elimination(query, goal, signOnly, latest).eliminate() : null;
    } catch (ArithmeticException coefficientTooLarge) {
      return null;
    } finally {
      query.facts.forgetSince(facts);
      query.used.subList(used, query.used.size()).clear();
    }
  }

  private static boolean hasRelations(Query query, Value value) {
    return !query.facts.about(value).isEmpty()
        || (Definitions.mayRelate(value) && !isNetwork(value, NETWORK_DEPTH))
        || query.counters.follower(value) != null;
  }

  /** Whether it is a full tree of minima and maxima, as in a sorting network or a median. */
  private static boolean isNetwork(Value value, int depth) {
    return depth == 0
        || ((value.is(Op.MIN) || value.is(Op.MAX))
            && isNetwork(value.operand(0), depth - 1)
            && isNetwork(value.operand(1), depth - 1));
  }

  private @Nullable Bound eliminate() {
    Summand summand = query.atLaunch ? Summand.around(query, goal, x) : null;
    if (summand != null) {
      return boundApart(summand);
    }
    Sign sign = signOf(slope);
    if (sign == null) {
      return null;
    }
    int mark = query.used.size();
    useFacts(sign.positive);
    query.used.subList(mark, query.used.size()).clear();
    if (!isDone()) {
      offer(inEachCase(Cases.of(query, x, sign.positive)));
    }
    return best == null ? null : best.given(sign.proof);
  }

  private @Nullable Sign signOf(Polynomial factor) {
    if (factor.isConstant()) {
      return new Sign(factor.constant() > 0, Proof.ALWAYS);
    }
    Query asked = isDifference(factor) ? query.aboutEveryLaunch() : query;
    Proof positive = facts.range(factor).max() <= 0 ? null : asked.nonNegative(Bound.of(factor));
    Proof proof = positive != null ? positive : asked.nonNegative(Bound.of(factor.times(-1)));
    return proof == null ? null : new Sign(positive != null, proof);
  }

  /** The sign of a factor such as {@code w - k} cannot be required: either guess could be met. */
  private boolean isDifference(Polynomial factor) {
    return query.atLaunch
        && !query.varies(factor)
        && !factor.termsWithSign(1).isConstant()
        && !factor.termsWithSign(-1).isConstant();
  }

  /**
   * Bounding a summand by itself keeps its alternatives from multiplying with those of the rest.
   */
  private @Nullable Bound boundApart(Summand summand) {
    Polynomial factor = summand.factor();
    Bound part = Bound.of(summand.varying());
    Range factors = facts.range(factor);
    // An argument that a test mentions is a size, which is cheaper to require positive.
    boolean eitherSign =
        factors.min() < 0
            && factors.max() > 0
            && (isDifference(factor) || !factor.has(size -> !facts.about(size).isEmpty()));
    Bound product = eitherSign ? atEitherEnd(factor, part) : null;
    if (product == null) {
      Sign sign = signOf(factor);
      Bound end = sign == null ? null : sign.positive ? query.least(part) : query.greatest(part);
      if (sign == null || end == null) {
        return null;
      }
      product = end.with(end.value().times(factor)).given(sign.proof);
    }
    return continueWith(product.with(summand.rest().plus(product.value())));
  }

  /** For a factor whose sign only the launch decides. */
  private @Nullable Bound atEitherEnd(Polynomial factor, Bound part) {
    Bound low = query.least(part);
    Bound high = query.greatest(part);
    if (low == null || high == null) {
      return null;
    }
    // A loop that makes no trip has its ends the wrong way round, which should cost a launch
    // nothing.
    Polynomial top = uniforms.apply(Formula.Operator.MAX, high.value(), low.value());
    // Such a factor is nearly always a positive stride, or its negation. Only then does the high
    // end count.
    boolean loose = high.loose() && !factor.termsWithSign(-1).isConstant();
    return uniforms.min(
        new Bound(low.value().times(factor), low.proof(), false),
        new Bound(top.times(factor), high.proof(), loose));
  }

  /** Tries each fact that ties x to other symbols, and then its best bound that is uniform. */
  private void useFacts(boolean lower) {
    int direction = lower ? 1 : -1;
    List<Fact> all = new ArrayList<>(facts.about(x));
    all.addAll(Definitions.of(query, x, lower));
    Bound tested = null; // this and the next bound direction * x from below
    Bound lastResort = null;
    boolean ignoresSome = false;
    boolean isTested =
        query.atLaunch && all.stream().anyMatch(fact -> isUniformBound(fact, direction));
    for (int i = all.size() - 1; i >= 0 && !isDone(); i--) {
      Fact fact = all.get(i);
      ignoresSome |= fact.kind() == Fact.Kind.UNREAD;
      Polynomial scale = fact.value().coefficientOf(x).times(direction);
      if (!isUsable(fact, scale) || (isTested && fact.value().has(this::isLater))) {
        continue;
      }
      query.used.add(fact);
      boolean ties = query.varies(scale) || query.varies(fact.value().without(x));
      ignoresSome |= ties;
      boolean subtracted = ties && subtract(fact, scale, direction);
      // A quotient's divisor is the one scale that is worth a division at each launch.
      boolean divides = scale.isConstant() ? scale.constant() > 1 : i >= facts.about(x).size();
      if (!ties || (query.atLaunch && divides)) {
        Bound solved = solve(fact, scale, lower);
        if (fact.kind() == Fact.Kind.LAST_RESORT) {
          lastResort = solved;
        } else {
          tested = uniforms.max(tested, solved);
        }
      }
      // At a launch, what follows would only find the same bound again, through another symbol.
      if (!subtracted || !query.atLaunch) {
        query.used.remove(query.used.size() - 1);
      }
    }
    if (isDone()) {
      return;
    }
    Bound end = tested;
    if (tested == null && best == null) {
      Follower follower = query.counters.follower(x);
      end = follower == null ? lastResort : follower.end(query, lower);
    }
    end = uniforms.max(end, byItsKind(lower));
    if (end != null) {
      end = query.atLaunch ? tighten(end, lower, tested != null) : end;
      end =
          end.looseIf(
              (tested == null && ignoresSome)
                  || (query.atLaunch && goal.has(other -> Summand.shareASource(query, x, other))));
      offerEnd(lower ? end : end.negated());
    }
  }

  private boolean isUsable(Fact fact, Polynomial scale) {
    return fact.kind() != Fact.Kind.NON_ZERO
        && fact.kind() != Fact.Kind.TESTED_BITS
        && facts.range(scale).max() > 0
        && !query.used.contains(fact)
        && fact.proof().preconditions().size() <= (query.atLaunch ? MOST_PRECONDITIONS : 0);
  }

  private boolean isUniformBound(Fact fact, int direction) {
    return fact.kind() == Fact.Kind.NON_NEGATIVE
        && !fact.value().has(other -> other != x && query.varies(other))
        && isUsable(fact, fact.value().coefficientOf(x).times(direction));
  }

  /**
   * A fact about a later symbol seldom improves on a test of x itself, and lengthens the formula.
   */
  private boolean isLater(Value other) {
    return query.structure.rank(other) > query.structure.rank(x)
        && Division.of(query, other) == null;
  }

  /** Takes from the goal a multiple of the fact that cancels x. False if there is none. */
  private boolean subtract(Fact fact, Polynomial scale, int direction) {
    Polynomial multiple = slope.times(direction).dividedBy(scale);
    if (multiple == null || !(scale.isConstant() || facts.range(multiple).isNonNegative())) {
      return false;
    }
    // The two halves of a decomposition would undo each other.
    int mark = query.used.size();
    if (fact.kind() == Fact.Kind.DECOMPOSITION) {
      query.used.add(new Fact(fact.kind(), fact.value().times(-1), fact.proof()));
    }
    offer(continueWith(Bound.of(goal.minus(multiple.times(fact.value()))).given(fact.proof())));
    query.used.subList(mark, query.used.size()).clear();
    return true;
  }

  /**
   * From {@code scale * y + others >= 0}, a uniform lower bound on y, which is x or its negation.
   */
  private @Nullable Bound solve(Fact fact, Polynomial scale, boolean lower) {
    // Either side could require its own sign of a difference, and tests mostly limit from above.
    Query asked = lower && isDifference(scale) ? query.aboutEveryLaunch() : query;
    Proof positive = query.varies(scale) ? null : asked.nonNegative(Bound.of(scale.plus(-1)));
    Bound others =
        positive == null
            ? null
            : query.greatest(Bound.of(fact.value().without(x)).given(positive).given(fact.proof()));
    if (others == null || scale.equals(Bound.of(1).value())) {
      return others == null ? null : others.negated();
    }
    // A launcher's division truncates. That rounds up as wanted, or else down, which is safe.
    Polynomial roundedUp = scale.plus(-1).minus(others.value());
    if (lower && facts.range(roundedUp).isNonNegative()) {
      return others.with(
          roundedUp.size() == 0
              ? roundedUp
              : uniforms.apply(Formula.Operator.DIV, roundedUp, scale));
    }
    return others.with(uniforms.apply(Formula.Operator.DIV, others.value(), scale)).negated();
  }

  /** What its range or the grid says, as a lower bound on x or on its negation. */
  private @Nullable Bound byItsKind(boolean lower) {
    Polynomial count = query.atLaunch && !lower ? uniforms.countOf(x) : null;
    if (count != null) {
      return Bound.of(count.times(-1).plus(1));
    }
    Range range = facts.range(x);
    long end = lower ? range.min() : range.max();
    // For every launch, the end of a type helps in a sum, but in a product it only overflows.
    boolean usable =
        BYTES.contains(end)
            || (!query.atLaunch
                && slope.isConstant()
                && end != Long.MIN_VALUE
                && end != Long.MAX_VALUE);
    return usable ? Bound.of(lower ? end : -end) : null;
  }

  /** Moves a bound past the values that x is known not to take. */
  private Bound tighten(Bound bound, boolean lower, boolean isTested) {
    Bound end = bound;
    if (!lower && isTested) {
      end = query.counters.lastValueUpTo(query, x, end.negated()).negated();
    }
    for (Fact fact : facts.about(x)) {
      Polynomial scale = fact.value().coefficientOf(x);
      if (fact.kind() == Fact.Kind.NON_ZERO
          && scale.isConstant()
          && !query.varies(fact.value().without(x))) {
        Polynomial atEnd = fact.value().substitute(x, end.value().times(lower ? 1 : -1));
        end = end.with(end.value().plus(uniforms.isZero(atEnd))).given(fact.proof());
      }
    }
    return end;
  }

  private @Nullable Bound inEachCase(List<Cases.Case> cases) {
    Bound worst = null;
    for (Cases.Case one : cases) {
      int mark = facts.mark();
      one.tests().forEach(test -> Guards.assumeCase(query, test));
      Bound source = query.exact(one.source());
      Bound bound = continueWith(source.with(goal.substitute(x, source.value())));
      // The case's tests may also limit the arguments that its bound is made of.
      long lowest = bound == null ? Long.MIN_VALUE : facts.range(bound.value()).min();
      facts.forgetSince(mark);
      if (bound != null && BYTES.contains(lowest)) {
        bound = uniforms.max(bound, Bound.of(lowest).restingOn(bound));
      }
      if (bound == null) {
        return null;
      }
      worst = worst == null ? bound : uniforms.min(worst, bound);
    }
    return worst;
  }

  private void offerEnd(@Nullable Bound end) {
    if (end != null) {
      offer(continueWith(end.with(rest.plus(slope.times(end.value())))));
    }
  }

  private @Nullable Bound continueWith(Bound smaller) {
    Bound least = least(query, smaller.value(), signOnly);
    return least == null ? null : least.restingOn(smaller);
  }

  private void offer(@Nullable Bound bound) {
    best = uniforms.max(best, bound);
  }

  private boolean isDone() {
    return signOnly && best != null && facts.range(best.value()).isNonNegative();
  }
}
