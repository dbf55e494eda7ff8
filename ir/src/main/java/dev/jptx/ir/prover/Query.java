package dev.jptx.ir.prover;

import dev.jptx.ir.Range;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Requirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One question to the prover, with its remaining budget of steps. A question about every launch
 * treats arguments as unknowns; one {@link #atLaunch} may leave them for a launcher to test.
 */
final class Query {
  // These keep each question, and so each pass, linear.
  private static final int MOST_STEPS = 16;
  private static final int MOST_STEPS_AT_LAUNCH = 300;

  /** Far enough inside a long for a launcher to compute with. */
  private static final Range SAFE_LONGS = new Range(-(1L << 62), 1L << 62);

  final Structure structure;
  final Facts facts;
  final Uniforms uniforms;
  final Counters counters;
  final boolean atLaunch;

  /** The facts on the way to the present step, which must not be used again. */
  final List<Fact> used = new ArrayList<>(0);

  private int steps;

  Query(Structure structure, Facts facts, Uniforms uniforms, Counters counters, boolean atLaunch) {
    this.structure = structure;
    this.facts = facts;
    this.uniforms = uniforms;
    this.counters = counters;
    this.atLaunch = atLaunch;
    this.steps = atLaunch ? MOST_STEPS_AT_LAUNCH : MOST_STEPS;
  }

  Query aboutEveryLaunch() {
    return new Query(structure, facts, uniforms, counters, false);
  }

  /** False if there are none left. */
  boolean takeStep() {
    return --steps >= 0;
  }

  /** Whether the value has to be eliminated from a bound. */
  boolean varies(Value value) {
    return !atLaunch || !Uniforms.isGiven(value);
  }

  boolean varies(Polynomial polynomial) {
    return polynomial.has(this::varies);
  }

  Bound exact(Value value) {
    return Unwrapping.exact(this, value);
  }

  /** A lower bound in which nothing varies, or null. */
  @Nullable Bound least(Bound x) {
    Bound least = Elimination.least(this, x.value(), false);
    return least == null ? null : least.restingOn(x);
  }

  @Nullable Bound greatest(Bound x) {
    Bound least = least(x.negated());
    return least == null ? null : least.negated();
  }

  /** For a side condition, such as a sign or the absence of wrapping: a loose bound will do. */
  @Nullable Proof nonNegative(Bound x) {
    return nonNegative(x, true);
  }

  @Nullable Proof nonNegative(Bound x, boolean mayBeLoose) {
    if (facts.range(x.value()).isNonNegative()) {
      return x.proof();
    }
    if (atLaunch && aboutEveryLaunch().nonNegative(Bound.of(x.value())) != null) {
      return x.proof();
    }
    Bound least = Elimination.least(this, x.value(), true);
    if (least == null) {
      return null;
    }
    Proof proof = x.proof().and(least.proof());
    if (facts.range(least.value()).isNonNegative()) {
      return proof;
    }
    if (!atLaunch || (least.loose() && !mayBeLoose) || facts.range(least.value()).max() < 0) {
      return null;
    }
    Requirement requirement = uniforms.nonNegative(least.value());
    return requirement.isDegenerate() ? null : proof.and(new Proof(Set.of(requirement)));
  }

  @Nullable Proof within(Bound x, Range range) {
    Range safe = range.intersect(SAFE_LONGS);
    Proof above = nonNegative(x.plus(-safe.min()));
    return above == null ? null : Proof.both(above, nonNegative(x.negated().plus(safe.max())));
  }
}
