package dev.jptx.ir.prover;

import dev.jptx.ir.Range;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.prover.Cases.Case;
import dev.jptx.ir.prover.Counters.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loop variable that takes its values from a counter: on every trip, as in {@code j = i++}, or on
 * some, as in {@code if (a[i] > a[best]) best = i}. It is its first value, or one that a trip which
 * passed the loop's tests gave it.
 *
 * @param witnesses loop variables that keep their first values until this one is updated
 */
record Follower(@Nullable End below, @Nullable End above, List<Counter> witnesses) {
  private static final int DEEPEST = 3;

  /** Lower bounds on the variable or on its negation: at any time, and once it is updated. */
  private record End(Bound always, Bound later) {}

  /** Null if the variable is none. The facts must stand at the top of its loop. */
  static @Nullable Follower of(Query query, Counter variable, List<Counter> counters) {
    if (!query.atLaunch) {
      return null;
    }
    List<Case> updates = new ArrayList<>();
    addUpdates(query.structure, new Case(variable.next(), List.of()), DEEPEST, updates);
    boolean mayStay = updates.removeIf(update -> update.source() == variable.value());
    List<Polynomial> sums = updates.stream().map(Case::source).map(Polynomial::of).toList();
    if (sums.size() > Cases.MOST
        || sums.stream().anyMatch(sum -> sum.has(variable.value()::equals))
        || sums.stream().noneMatch(sum -> sum.has(variable.header().parameters()::contains))) {
      return null;
    }
    return new Follower(
        findEnd(query, variable, updates, mayStay, true),
        findEnd(query, variable, updates, mayStay, false),
        Stream.concat(Stream.of(variable), mayStay ? Stream.empty() : counters.stream()).toList());
  }

  private static void addUpdates(Structure structure, Case next, int depth, List<Case> updates) {
    List<Case> cases = depth == 0 ? List.of() : Cases.byTests(structure, next.source());
    if (cases.isEmpty()) {
      updates.add(next);
    }
    for (Case one : cases) {
      List<Structure.Test> tests =
          Stream.concat(next.tests().stream(), one.tests().stream()).toList();
      addUpdates(structure, new Case(one.source(), tests), depth - 1, updates);
    }
  }

  private static @Nullable End findEnd(
      Query query, Counter variable, List<Case> updates, boolean mayStay, boolean lower) {
    int mark = query.facts.mark();
    variable.tests().forEach(test -> Guards.assume(query, test));
    Bound later = leastOf(query, updates, lower);
    query.facts.forgetSince(mark);
    Bound first = leastOf(query, List.of(new Case(variable.first(), List.of())), lower);
    if (later == null || first == null) {
      return null;
    }
    // A sentinel is never used as an index, so no precondition may ask that it could be.
    Range start = query.facts.range(first.value());
    boolean liesOutside = query.facts.range(later.minus(first).value()).min() > 0;
    boolean isSentinel =
        (lower && start.max() < 0) || (mayStay && liesOutside && !(lower && start.isNonNegative()));
    Bound always = query.uniforms.min(first, later);
    return always.proof().preconditions().size() > Elimination.MOST_PRECONDITIONS
        ? null
        : new End(always.looseIf(isSentinel), later);
  }

  private static @Nullable Bound leastOf(Query query, List<Case> cases, boolean lower) {
    Bound all = null;
    for (Case one : cases) {
      int mark = query.facts.mark();
      one.tests().forEach(test -> Guards.assumeCase(query, test));
      Bound least = query.least(Counters.oriented(query.exact(one.source()), lower));
      query.facts.forgetSince(mark);
      if (least == null || least.loose()) {
        return null;
      }
      all = all == null ? least : query.uniforms.min(all, least);
    }
    return all;
  }

  /** A lower bound on the variable, or else on its negation, where the query stands. */
  @Nullable Bound end(Query query, boolean lower) {
    End end = lower ? below : above;
    if (end == null || !query.atLaunch) {
      return end != null && end.always.proof().isUnconditional() ? end.always : null;
    }
    return witnesses.stream().anyMatch(one -> hasMoved(query, one)) ? end.later : end.always;
  }

  private static boolean hasMoved(Query query, Counter counter) {
    return Comparisons.unequal(query.aboutEveryLaunch(), counter.value(), counter.first()) != null;
  }
}
