package dev.jptx.ir.prover;

import dev.jptx.ir.Range;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.ValueMap;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.Requirement;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on polynomials that are the same for all threads, and their formulas for a launcher.
 */
final class Uniforms {
  private final Formulas formulas;
  private final Facts facts;
  private final ValueMap<Boolean> computable = new ValueMap<>();

  Uniforms(Formulas formulas, Facts facts) {
    this.formulas = formulas;
    this.facts = facts;
  }

  /** Whether the launcher is given the value. */
  static boolean isGiven(Value value) {
    return switch (value.op()) {
      case ARGUMENT, DYNAMIC_SHARED_BYTES -> true;
      case SPECIAL -> ((Special) value.aux()).kind().isExtent();
      default -> false;
    };
  }

  /** Whether it is made only of what the launcher is given, by operations that formulas have. */
  boolean isComputable(Value value) {
    Boolean known = computable.get(value);
    if (known == null) {
      known =
          value.isConstant()
              || isGiven(value)
              || (hasFormula(value) && value.operands().stream().allMatch(this::isComputable));
      computable.put(value, known);
    }
    return known;
  }

  private static boolean hasFormula(Value value) {
    return switch (value.op()) {
      case MIN, MAX, AND, DIV, REM, UDIV, UREM -> value.type().isInteger();
      case SHL, SHR, USHR -> true;
      default -> Polynomial.isArithmetic(value) || Facts.isConversion(value);
    };
  }

  /** How many values an id takes; null for any other value. */
  @Nullable Polynomial countOf(Value id) {
    if (!(id.aux() instanceof Special special)) {
      return null;
    }
    return switch (special.kind()) {
      case THREAD_IDX -> of(formulas.extent(Special.Kind.BLOCK_DIM, special.axis()));
      case BLOCK_IDX -> of(formulas.extent(Special.Kind.GRID_DIM, special.axis()));
      case GLOBAL_ID, GLOBAL_ID_LONG -> of(formulas.threads(special.axis()));
      default -> null;
    };
  }

  Polynomial apply(Formula.Operator operator, Polynomial x, Polynomial y) {
    return of(formulas.apply(operator, formulas.of(x), formulas.of(y)));
  }

  /** The better of two lower bounds, of which either may be unknown. */
  @Nullable Bound max(@Nullable Bound a, @Nullable Bound b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    Range lead = facts.range(a.value().minus(b.value()));
    boolean loose = a.loose() && b.loose();
    if (lead.min() >= 0 || lead.max() <= 0) {
      Bound better = lead.min() >= 0 ? a : b;
      return new Bound(better.value(), better.proof(), loose);
    }
    return new Bound(max(a.value(), b.value()), a.proof().and(b.proof()), loose);
  }

  /** A lower bound for whichever of two cases holds. */
  Bound min(Bound a, Bound b) {
    return a.with(max(a.value().times(-1), b.value().times(-1)).times(-1)).restingOn(b);
  }

  /** What the two share stays outside, so that neighbouring indices get one formula. */
  private Polynomial max(Polynomial a, Polynomial b) {
    Range lead = facts.range(a.minus(b));
    if (lead.min() >= 0 || lead.max() <= 0) {
      return lead.min() >= 0 ? a : b;
    }
    Polynomial common = a.select(b.terms()::contains, a.constant());
    Polynomial x = a.minus(common);
    Polynomial y = b.minus(common);
    return x.termsWithSign(1).isConstant() && y.termsWithSign(1).isConstant()
        ? common.minus(apply(Formula.Operator.MIN, x.times(-1), y.times(-1)))
        : common.plus(apply(Formula.Operator.MAX, x, y));
  }

  Polynomial abs(Polynomial x) {
    return max(x, x.times(-1));
  }

  /** 1 where it is 0, and 0 elsewhere. Like the next, it assumes nothing of the present facts. */
  Polynomial isZero(Polynomial x) {
    return isNegative(apply(Formula.Operator.MAX, x, x.times(-1)).plus(-1));
  }

  /** 1 where it is negative, and 0 elsewhere. */
  Polynomial isNegative(Polynomial x) {
    Formula excess = formulas.apply(Formula.Operator.MAX, formulas.of(x.times(-1)), 0);
    return of(formulas.apply(Formula.Operator.MIN, excess, 1));
  }

  /** With the constant beside the smaller side, so that requirements which differ in it merge. */
  Requirement nonNegative(Polynomial x) {
    boolean small = Range.exactly(x.constant()).fits(Type.I32) && x.constant() != Integer.MIN_VALUE;
    Polynomial smaller =
        x.termsWithSign(-1).times(-1).plus(small || x.constant() < 0 ? -x.constant() : 0);
    return new Requirement(formulas.of(smaller), formulas.of(x.plus(smaller)));
  }

  /** A requirement that is also met wherever {@code excused}, which is 0 to 3, is not 0. */
  Requirement unless(Polynomial excused, Requirement requirement) {
    Formula room = formulas.of(excused.times(1L << 58));
    return requirement.larger().range().canAdd(room.range(), Type.I64)
        ? new Requirement(
            requirement.smaller(), formulas.apply(Formula.Operator.ADD, requirement.larger(), room))
        : requirement;
  }

  private static Polynomial of(Formula formula) {
    return (formula.range().isExact() ? Bound.of(formula.range().min()) : Bound.of(formula))
        .value();
  }
}
