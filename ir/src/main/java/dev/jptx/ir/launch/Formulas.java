package dev.jptx.ir.launch;

import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Range;
import dev.jptx.ir.Special;
import dev.jptx.ir.Symbol;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formula.Operator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes formulas, as simple as their ranges allow. */
public final class Formulas {
  private static final Range ABOVE_ONE = new Range(2, Long.MAX_VALUE);

  private final List<Integer> block;
  private final Map<Formula.Source, Formula> known = new HashMap<>();

  Formulas(List<Integer> block) {
    this.block = block;
  }

  /** The block that the user has fixed, or empty. */
  public List<Integer> block() {
    return block;
  }

  public Formula of(long value) {
    return leaf(new Formula.Constant(value), Range.exactly(value));
  }

  public Formula of(KernelParameter.Part part) {
    return intern(new Formula.Argument(part), part.range(), part.range().intersect(ABOVE_ONE));
  }

  public Formula of(Formula.Resource resource) {
    return leaf(resource, Range.unsigned(31, Type.I32));
  }

  public Formula extent(Special.Kind kind, Special.Axis axis) {
    Special special = new Special(kind, axis);
    Range range = special.range(block);
    return range.isExact()
        ? of(range.min())
        : intern(
            new Formula.Extent(special),
            range,
            axis == Special.Axis.X ? range.intersect(ABOVE_ONE) : range);
  }

  /** How many threads the launch has along an axis. */
  public Formula threads(Special.Axis axis) {
    return apply(
        Operator.MUL, extent(Special.Kind.GRID_DIM, axis), extent(Special.Kind.BLOCK_DIM, axis));
  }

  /** The polynomial must be exact, and hold only formulas and what a launcher is given. */
  public Formula of(Polynomial x) {
    Formula difference =
        apply(Operator.SUB, sum(x.termsWithSign(1)), sum(x.termsWithSign(-1).times(-1)));
    return apply(Operator.ADD, difference, x.constant());
  }

  private Formula sum(Polynomial x) {
    Formula sum = of(0);
    for (Polynomial.Term term : x.terms()) {
      Formula product = of(1);
      for (Symbol factor : term.factors()) {
        product = apply(Operator.MUL, product, ofSymbol(factor));
      }
      sum = apply(Operator.ADD, sum, apply(Operator.MUL, product, term.coefficient()));
    }
    return sum;
  }

  private Formula ofSymbol(Symbol symbol) {
    if (!(symbol instanceof Value value)) {
      return (Formula) symbol;
    }
    if (value.aux() instanceof Special special) {
      return special.kind() == Special.Kind.GLOBAL_SIZE
          ? threads(special.axis())
          : extent(special.kind(), special.axis());
    }
    return value.aux() instanceof KernelParameter.Part part
        ? of(part)
        : of(Formula.Resource.DYNAMIC_SHARED_BYTES);
  }

  private Formula leaf(Formula.Source source, Range range) {
    return intern(source, range, range);
  }

  private Formula intern(Formula.Source source, Range range, Range aboveOne) {
    Formula formula = known.get(source);
    if (formula == null) {
      formula = new Formula(-1 - known.size(), source, range, aboveOne);
      known.put(source, formula);
    }
    return formula;
  }

  public Formula apply(Operator operator, Formula x, long y) {
    return apply(operator, x, of(y));
  }

  public Formula apply(Operator operator, Formula x, Formula y) {
    Range a = x.range();
    Range b = y.range();
    if (a.isExact() && !b.isExact() && operator.commutes()) {
      return apply(operator, y, x);
    }
    switch (operator) {
      case ADD -> {
        if (b.isExact() && constantTerm(x) != 0 && b.fits(Type.I32)) {
          return apply(operator, variableTerm(x), constantTerm(x) + b.min());
        }
        if (b.equals(Range.exactly(0))) {
          return x;
        }
      }
      case SUB -> {
        if (x == y || (b.isExact() && b.fits(Type.I32))) {
          return x == y ? of(0) : apply(Operator.ADD, x, -b.min());
        }
      }
      case MUL, DIV -> {
        if (b.equals(Range.exactly(1))) {
          return x;
        }
      }
      case MIN, MAX -> {
        if (x == y || a.max() <= b.min() || b.max() <= a.min()) {
          return (a.max() <= b.min()) == (operator == Operator.MIN) ? x : y;
        }
      }
      case SHL, AND -> {}
    }
    // If the dividend may overflow, its range is not a real bound, so it must not be divided.
    Range range =
        operator == Operator.DIV && x.mayOverflow() ? Range.of(Type.I64) : range(operator, a, b);
    return range.isExact()
        ? of(range.min())
        : intern(
            new Formula.Operation(operator, x, y),
            range,
            saturatedRange(operator, x.rangeAboveOne(), y.rangeAboveOne()));
  }

  /** A product of three sizes may overflow, but its sign and its least value are still known. */
  private static Range saturatedRange(Operator operator, Range a, Range b) {
    Range range = range(operator, a, b);
    if (!range.equals(Range.of(Type.I64))) {
      return range;
    }
    return switch (operator) {
      case ADD -> a.combine(b, Type.I64, (x, y) -> (long) ((double) x + y));
      case SUB -> a.combine(b, Type.I64, (x, y) -> (long) ((double) x - y));
      case MUL -> a.combine(b, Type.I64, (x, y) -> (long) ((double) x * y));
      default -> range;
    };
  }

  private static Range range(Operator operator, Range a, Range b) {
    Range any = Range.of(Type.I64);
    return switch (operator) {
      case ADD -> a.plus(b, Type.I64);
      case SUB -> a.minus(b, Type.I64);
      case MUL -> a.times(b, Type.I64);
      case SHL ->
          b.isNonNegative() && b.max() < Long.SIZE - 1
              ? a.times(new Range(1L << b.min(), 1L << b.max()), Type.I64)
              : any;
      case MIN, MAX -> a.combine(b, Type.I64, operator::apply);
      case DIV ->
          b.contains(0) || (b.contains(-1) && a.contains(Long.MIN_VALUE))
              ? any
              : a.combine(b, Type.I64, operator::apply);
      case AND ->
          a.isExact() && b.isExact()
              ? Range.exactly(a.min() & b.min())
              : b.isNonNegative() ? new Range(0, b.max()) : any;
    };
  }

  /** The {@code c} of {@code x + c} if it is small, else 0. */
  static long constantTerm(Formula formula) {
    return formula.source() instanceof Formula.Operation sum
            && sum.operator() == Operator.ADD
            && sum.right().range().isExact()
            && sum.right().range().fits(Type.I32)
        ? sum.right().range().min()
        : 0;
  }

  static Formula variableTerm(Formula formula) {
    return constantTerm(formula) == 0 ? formula : formula.operands().get(0);
  }
}
