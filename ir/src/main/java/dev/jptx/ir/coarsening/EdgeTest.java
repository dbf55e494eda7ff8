package dev.jptx.ir.coarsening;

import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.Preconditions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Away from the edges of the data, {@code left op right} has that outcome. Both sides are sums of
 * arguments and the id along the axis.
 */
record EdgeTest(Axis axis, Op op, Polynomial left, Polynomial right, boolean outcome) {
  /** An edge of the data may lie this far from the grid's. */
  static final int MARGIN = 64;

  /** A smaller constant limit is more likely a table's end than a row's. */
  private static final int SHORTEST_FIXED_ROW = 8 * MARGIN - 1;

  /**
   * Null unless the condition compares an id with a place near 0, or near the limit that a leading
   * guard gives it. Any other test, such as {@code x < half}, may part the grid in its middle.
   */
  static @Nullable EdgeTest of(Value condition, LeadingGuards guards) {
    if (!(condition.is(Op.LT) || condition.is(Op.EQ)) || condition.operand(0).type() != Type.I32) {
      return null;
    }
    Polynomial left = Polynomial.of(condition.operand(0));
    Polynomial right = Polynomial.of(condition.operand(1));
    Polynomial lead = right.minus(left);
    for (Axis axis : List.of(Axis.X, Axis.Y)) {
      long slope = slope(lead, axis);
      if (Math.abs(slope) == 1 && isOfId(left, axis) && isOfId(right, axis)) {
        Polynomial place = withoutId(lead, axis).times(-slope);
        boolean isNear = place.isConstant();
        if (Math.abs(place.constant()) < MARGIN && (isNear || isLimit(place, axis, guards))) {
          boolean outcome = condition.is(Op.LT) && isNear == slope > 0;
          return new EdgeTest(axis, condition.op(), left, right, outcome);
        }
      }
    }
    return null;
  }

  private static boolean isLimit(Polynomial place, Axis axis, LeadingGuards guards) {
    Value limit = place.values().get(0);
    return guards.limitsId(axis, limit) && place.minus(Polynomial.of(limit)).isConstant();
  }

  /** Whether the sum has only arguments and that id. */
  static boolean isOfId(Polynomial sum, Axis axis) {
    return !sum.has(value -> Lockstep.axisOfId(value) != axis && !value.is(Op.ARGUMENT));
  }

  static Polynomial withoutId(Polynomial sum, Axis axis) {
    return sum.filter(value -> Lockstep.axisOfId(value) == axis, false);
  }

  /** The id's coefficient if that is a constant, else 0. */
  static long slope(Polynomial sum, Axis axis) {
    List<Polynomial.Term> terms =
        sum.filter(value -> Lockstep.axisOfId(value) == axis, true).terms();
    return terms.size() == 1 && terms.get(0).factors().size() == 1 ? terms.get(0).coefficient() : 0;
  }

  /** For {@link Op#LT}, a sum that is not negative where the test has its outcome. */
  private Polynomial slack() {
    Polynomial lead = right.unwrapped().minus(left.unwrapped());
    return outcome ? lead.plus(-1) : lead.times(-1);
  }

  /** Whether nearly all of some usual grid could have the outcome. */
  boolean isPlausible() {
    Polynomial slack = slack();
    return op == Op.EQ
        || !withoutId(slack, axis).isConstant()
        || slack.constant() >= (slope(slack, axis) > 0 ? -MARGIN : SHORTEST_FIXED_ROW - MARGIN);
  }

  /** Asks that nearly all of the launch's grid has it. */
  void require(Preconditions preconditions) {
    if (op == Op.LT) {
      Formulas formulas = preconditions.formulas();
      Formula lastBlock =
          formulas.apply(
              Formula.Operator.SUB,
              formulas.threads(axis),
              formulas.extent(Special.Kind.BLOCK_DIM, axis));
      preconditions.requireAtMost(
          "the data's edges lie near the grid's",
          slope(slack(), axis) > 0 ? formulas.of(0) : lastBlock,
          formulas.of(withoutId(slack(), axis).plus(MARGIN)));
    }
  }
}
