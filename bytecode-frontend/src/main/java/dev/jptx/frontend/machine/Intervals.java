package dev.jptx.frontend.machine;

import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/**
 * Interval arithmetic on floats, doubles and ints, narrowed by assumed comparisons. The optimizer's
 * prover knows more about integers, but needs a finished kernel.
 */
final class Intervals {
  private static final int DEEPEST_OPERAND = 5;

  /** The numbers from {@code low} to {@code high}, if any, and perhaps NaN. */
  private record Interval(double low, double high, boolean nan) {
    static final Interval ANY =
        new Interval(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, true);
    static final Interval ANY_INT = new Interval(Integer.MIN_VALUE, Integer.MAX_VALUE, false);

    Interval and(Interval other) {
      return new Interval(Math.max(low, other.low), Math.min(high, other.high), nan && other.nan);
    }

    Interval or(Interval other) {
      return new Interval(Math.min(low, other.low), Math.max(high, other.high), nan || other.nan);
    }

    boolean hasNumbers() {
      return low <= high;
    }

    boolean hasZero() {
      return low <= 0 && 0 <= high;
    }

    boolean hasInfinity() {
      return Double.isInfinite(low) || Double.isInfinite(high);
    }
  }

  private final Map<Value, Interval> assumed = new HashMap<>();
  private final Map<Value, Boolean> outcomes = new HashMap<>();

  /** Returns false if this contradicts what was assumed before. */
  boolean assume(Value condition, boolean holds) {
    if (outcomes.computeIfAbsent(condition, key -> holds) != holds) {
      return false;
    }
    if (condition.is(Op.NOT)) {
      return assume(condition.operand(0), !holds);
    }
    if (condition.operands().size() != 2 || condition.operand(0).type() == Type.I64) {
      return true;
    }
    Value a = condition.operand(0);
    Value b = condition.operand(1);
    return switch (condition.op()) {
      case LT, FLT -> holds ? order(a, b, true, false) : order(b, a, false, true);
      case FLE -> holds ? order(a, b, false, false) : order(b, a, true, true);
      case ULT -> !holds || of(b, 0).low < 0 || (atLeastZero(a) && order(a, b, true, false));
      case EQ, FEQ -> !holds || (order(a, b, false, false) && order(b, a, false, false));
      default -> true;
    };
  }

  /** Assumes that {@code a} is below {@code b} or, unless strictly, equal to it. */
  private boolean order(Value a, Value b, boolean strictly, boolean orNaN) {
    Interval x = of(a, 0);
    Interval y = of(b, 0);
    double most = strictly ? beside(y.high, -1, a.type()) : y.high;
    double least = strictly ? beside(x.low, 1, a.type()) : x.low;
    // If one may be NaN, that says nothing of the other.
    return ((orNaN && y.nan) || narrow(a, x.and(new Interval(x.low, most, orNaN))))
        && ((orNaN && x.nan) || narrow(b, y.and(new Interval(least, y.high, orNaN))));
  }

  private boolean atLeastZero(Value value) {
    return narrow(value, of(value, 0).and(new Interval(0, Integer.MAX_VALUE, false)));
  }

  private static double beside(double bound, int direction, Type type) {
    return type.isFloat()
        ? Math.nextAfter(bound, direction * Double.POSITIVE_INFINITY)
        : bound + direction;
  }

  private boolean narrow(Value value, Interval interval) {
    assumed.put(value, interval);
    if (value.is(Op.TO_I32) && interval.hasNumbers()) {
      // The cast drops a fraction, saturates, and makes 0 of NaN.
      double low = interval.low == Integer.MIN_VALUE ? Interval.ANY.low : interval.low - 1;
      double high = interval.high == Integer.MAX_VALUE ? Interval.ANY.high : interval.high + 1;
      Value cast = value.operand(0);
      return narrow(cast, of(cast, 0).and(new Interval(low, high, interval.hasZero())));
    }
    return interval.hasNumbers() || interval.nan;
  }

  private Interval of(Value value, int depth) {
    Interval any = value.type().isFloat() ? Interval.ANY : Interval.ANY_INT;
    Interval computed = depth > DEEPEST_OPERAND ? any : compute(value, depth + 1);
    if (value.type() == Type.F32) {
      computed = new Interval((float) computed.low, (float) computed.high, computed.nan);
    }
    boolean overflows = computed.low < any.low || computed.high > any.high;
    return (overflows ? any : computed).and(assumed.getOrDefault(value, any));
  }

  private Interval compute(Value value, int depth) {
    if (value.isConstant()) {
      double number =
          value.type().isFloat() ? value.type().decode(value.bits()) : (int) value.bits();
      return Double.isNaN(number) ? Interval.ANY : new Interval(number, number, false);
    }
    return switch (value.op()) {
      case NEG, FNEG -> {
        Interval x = of(value.operand(0), depth);
        yield new Interval(-x.high, -x.low, x.nan);
      }
      case ABS, FABS -> {
        Interval x = of(value.operand(0), depth);
        yield new Interval(Math.max(0, Math.max(x.low, -x.high)), Math.max(-x.low, x.high), x.nan);
      }
      case ADD, FADD -> corners(value, depth, (a, b) -> a + b);
      case SUB, FSUB -> corners(value, depth, (a, b) -> a - b);
      case MUL, FMUL -> corners(value, depth, (a, b) -> a * b);
      case FDIV -> corners(value, depth, (a, b) -> a / b);
      case MIN -> corners(value, depth, Math::min);
      case MAX -> corners(value, depth, Math::max);
      case TO_I32 -> {
        Interval x = of(value.operand(0), depth);
        Interval cast = new Interval((int) x.low, (int) x.high, false);
        yield x.nan ? cast.or(new Interval(0, 0, false)) : cast;
      }
      case SELECT -> of(value.operand(1), depth).or(of(value.operand(2), depth));
      case SEXT8 -> new Interval(Byte.MIN_VALUE, Byte.MAX_VALUE, false);
      case AND, SHR, USHR, SHL, DIV, REM -> ofIntegers(value, depth);
      default -> Interval.ANY;
    };
  }

  /** Knows only right operands that are not negative. */
  private Interval ofIntegers(Value value, int depth) {
    Interval x = of(value.operand(0), depth);
    Interval y = of(value.operand(1), depth);
    boolean isShift = y.low >= 0 && y.high < Integer.SIZE;
    if (value.is(Op.AND) && (x.low >= 0 || y.low >= 0)) {
      return new Interval(0, y.low >= 0 ? y.high : x.high, false);
    } else if (value.is(Op.REM) && y.low > 0) {
      return new Interval(x.low < 0 ? 1 - y.high : 0, y.high - 1, false);
    } else if (value.is(Op.DIV) && y.low > 0) {
      return corners(value, depth, (a, b) -> (int) (a / b));
    } else if (value.is(Op.SHL) && isShift) {
      return corners(value, depth, (a, b) -> Math.scalb(a, (int) b));
    } else if (value.is(Op.USHR) && isShift && x.low < 0) {
      return new Interval(0, 0xffffffffL >>> (int) y.low, false);
    } else if ((value.is(Op.SHR) || value.is(Op.USHR)) && isShift) {
      return corners(value, depth, (a, b) -> (int) a >> (int) b);
    }
    return Interval.ANY;
  }

  /** Rounding is monotonic, so the extremes of these operations are at the operands' ends. */
  private Interval corners(Value value, int depth, DoubleBinaryOperator operation) {
    Interval x = of(value.operand(0), depth);
    Interval y = of(value.operand(1), depth);
    boolean singular =
        value.is(Op.FDIV)
            ? y.hasZero()
            : value.is(Op.FMUL)
                && ((x.hasZero() && y.hasInfinity()) || (y.hasZero() && x.hasInfinity()));
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (double a : new double[] {x.low, x.high}) {
      for (double b : new double[] {y.low, y.high}) {
        low = Math.min(low, operation.applyAsDouble(a, b));
        high = Math.max(high, operation.applyAsDouble(a, b));
      }
    }
    return singular || Double.isNaN(low) ? Interval.ANY : new Interval(low, high, x.nan || y.nan);
  }
}
