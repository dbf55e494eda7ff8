package dev.jptx.ir.launch;

import dev.jptx.ir.Value;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds on an integer over all threads of a launch.
 *
 * @param needs what the launch must meet for the bounds to hold
 * @param varies the ids, counters and data that make it differ within the launch
 * @param loose whether a test that they cannot show may keep every thread well inside. A check that
 *     rested on them could then send every launch to the general entry, so it stays
 */
record Interval(
    Formula low, Formula high, Set<Requirement> needs, Set<Value> varies, boolean loose) {
  static Interval between(Formula low, Formula high) {
    return new Interval(low, high, Set.of(), Set.of(), false);
  }

  static Interval exactly(Formula formula) {
    return between(formula, formula);
  }

  boolean isExact() {
    return low == high;
  }

  /** New bounds that rest on this interval and another. */
  Interval with(Interval other, Formula newLow, Formula newHigh) {
    return new Interval(
        newLow,
        newHigh,
        union(needs, other.needs),
        union(varies, other.varies),
        loose || other.loose);
  }

  Interval needing(Collection<Requirement> more) {
    return new Interval(low, high, union(needs, more), varies, loose);
  }

  Interval varyingWith(Value source) {
    return new Interval(low, high, needs, isExact() ? Set.of() : Set.of(source), loose);
  }

  /** What is the same for all threads cannot be loose. */
  Interval looseIf(boolean condition) {
    return new Interval(low, high, needs, varies, condition && !isExact());
  }

  private static <T> Set<T> union(Set<T> some, Collection<T> more) {
    if (some.containsAll(more)) {
      return some;
    }
    Set<T> all = new LinkedHashSet<>(some);
    all.addAll(more);
    return all;
  }
}
