package dev.jptx.ir.analysis;

import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;

/**
 * Proves {@code a <= b + k} by following upper bounds from {@code a} until one reaches {@code b},
 * as in Bodík, Gupta and Sarkar, "ABCD: Eliminating Array Bounds Checks on Demand".
 */
final class BoundSearch {
  /** Keeps each query, and so the pass, linear. */
  private static final int MOST_STEPS = 24;

  private final Facts facts;
  private final Term goal;
  private final Range goalRange;
  private int steps;

  private BoundSearch(Facts facts, Value goal) {
    this.facts = facts;
    this.goal = Term.of(goal, facts);
    this.goalRange = facts.range(goal);
  }

  static boolean proves(Facts facts, Value a, Value b, long slack) {
    return new BoundSearch(facts, b).reaches(a, slack);
  }

  /** Whether {@code value <= goal + slack}. */
  private boolean reaches(Value value, long slack) {
    if (++steps > MOST_STEPS) {
      return false;
    }
    if (goalRange.canAdd(Range.exactly(slack), Type.I64)
        && facts.range(value).max() <= goalRange.min() + slack) {
      return true;
    }
    Term term = Term.of(value, facts);
    long rest = slack - term.offset();
    if (term.base() == goal.base()) {
      return rest + goal.offset() >= 0;
    }
    if (reachesByDefinition(term.base(), rest)) {
      return true;
    }
    Facts.Bound bound = facts.bounds(term.base());
    for (; bound != null && steps < MOST_STEPS; bound = bound.older()) {
      if (reaches(bound.limit(), rest - bound.slack())) {
        return true;
      }
    }
    return false;
  }

  private boolean reachesByDefinition(Value value, long slack) {
    if (value.operands().size() != 2) {
      return false;
    }
    Value x = value.operand(0);
    Value y = value.operand(1);
    return switch (value.op()) {
      case MIN -> reaches(x, slack) || reaches(y, slack);
      case MAX -> reaches(x, slack) && reaches(y, slack);
      case AND -> (natural(x) && reaches(x, slack)) || (natural(y) && reaches(y, slack));
      case REM, UREM -> positive(y) && reaches(y, slack + 1);
      case DIV, UDIV -> natural(x) && positive(y) && reaches(x, slack);
      case SHR, USHR -> natural(x) && reaches(x, slack);
      case SUB -> natural(x) && natural(y) && reaches(x, slack + (positive(y) ? 1 : 0));
      default -> false;
    };
  }

  private boolean natural(Value value) {
    return facts.range(value).isNonNegative();
  }

  private boolean positive(Value value) {
    return facts.range(value).min() > 0;
  }
}
